# Benchmarks of speedlab's own methods; docs/measuring.md has their figures. `make bench-tune` needs a GPU.

BENCHMARKS := bench-clock bench-compare bench-tune bench-scale
.PHONY: $(BENCHMARKS)
$(BENCHMARKS): bench-%: programs $(TEST_MODULES)
	@BUILD=$(BUILD) scripts/bench/$*.sh $(ARGS)
