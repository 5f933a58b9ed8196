# `make test-sanitized`: the tests under AddressSanitizer and UBSan, in a build of their own.
# CUDA and OpenACC are left out: code for a GPU cannot be linked with the sanitizers.
# So is the MEX function, which Octave could not load with them.

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test-sanitized run-sanitized-tests
test-sanitized:
	@$(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZERS)' WITHOUT='$(sort cuda openacc octave $(WITHOUT))' \
	  DRIVER_CFLAGS=-O0 VECTORS= VENV=$(VENV) run-sanitized-tests

run-sanitized-tests: test-programs
	@scripts/run-sanitized.sh $(abspath $(BUILD))/findings scripts/run-tests.sh $(TEST_PROGRAMS)
