# Benchmarks. `make bench`: the tuned variants against their peers and targets. BENCH_OPTIONS go to `speedlab run`.

$(eval $(call object,bench/score.c,$(OBJ)/bench/score.c.o,cjson,$(HARNESS_INCLUDES)))

$(BUILD)/tests/score: $(OBJ)/bench/score.c.o $(TESTED)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(RPATH) -o $@ $^ $(LIBS_cjson) -lm

test-programs: $(BUILD)/tests/score

.PHONY: bench
bench:
	@$(MAKE) $(IN_PARALLEL) all $(BUILD)/tests/score
	@bench/run.sh $(BUILD) reports/speed $(BENCH_OPTIONS); rows=$$?; [ $$rows -le 1 ] || exit $$rows; \
	  echo; $(SHAPES) && exit $$rows

# The draw of shapes alone. ARGS go to bench/shapes.py, here and in `make bench`: ARGS="matmul --seed 7 --budget 60".
SHAPES = $(or $(PYTHON),python3) -B bench/shapes.py --speedlab $(BUILD)/bin/speedlab $(ARGS)
.PHONY: bench-shapes
bench-shapes:
	@$(MAKE) $(IN_PARALLEL) all
	@$(SHAPES)

# Those of speedlab's own methods; docs/measuring.md has their figures. Three need a GPU.
BENCHMARKS := bench-programs bench-clock bench-gpu-clock bench-gpu-counters bench-compare bench-bisect bench-tune bench-scale
.PHONY: $(BENCHMARKS)
$(BENCHMARKS): bench-%: programs $(TEST_MODULES)
	@BUILD=$(BUILD) bench/$*.sh $(ARGS)

ifdef HAVE_cupti
$(eval $(call library,$(BUILD)/tests/kernel_times.so,bench/kernel_times.c,$(OBJ),cuda cupti))
bench-gpu-clock: $(BUILD)/tests/kernel_times.so
endif

# The clock of Python variants, in the interpreter that they would run in. The second needs a GPU.
.PHONY: bench-numpy bench-torch
bench-numpy bench-torch: bench-%: programs
	@PYTHONPATH=$(abspath $(LIB))/python $(or $(PYTHON),python3) bench/$*_clock.py
