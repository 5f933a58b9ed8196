# The tests: a program for each tests/test_*.c and tests/python/test_*.py. TESTS="spec stats py_run" runs some of them.

# The longest start first, so that no core is left idle at the end.
LONGEST_TESTS := variants sources preconditioners py_manual py_variants opencl_timer revisions register heat
TESTS ?= $(LONGEST_TESTS) $(filter-out $(LONGEST_TESTS),$(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c)) \
           $(patsubst tests/python/test_%.py,py_%,$(wildcard tests/python/test_*.py)))
TEST_SUPPORT := $(wildcard tests/support/*.c)
TEST_PROGRAMS := $(TESTS:%=$(BUILD)/tests/test_%)

$(foreach s,$(filter-out tests/test_gpu_faults.c,$(wildcard tests/test_*.c)) $(TEST_SUPPORT),$(eval $(call object,$(s),$(OBJ)/$(s).o,cmocka,$(HARNESS_INCLUDES) -Itests)))

# The CUDA back end's routes are plain arithmetic, and are tested without CUDA too.
ROUTES := harness/backends/cuda/transfer/route.c
$(eval $(call object,$(ROUTES),$(OBJ)/tests/route.o,,$(HARNESS_INCLUDES)))

# Tests link the harness's objects, and export them so that the modules which they load register with those.
TESTED_OBJECTS := $(sort $(DRIVER_OBJECTS) $(call objects_of,$(CORE_SOURCES) $(HOST_SOURCES)))
$(BUILD)/tests/harness.a: $(TESTED_OBJECTS) $(OBJ)/tests/route.o
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^
TESTED := $(call objects_of,$(DECLARATIONS)) $(BUILD)/tests/harness.a

$(BUILD)/tests/test_%: $(OBJ)/tests/test_%.c.o $(call objects_of,$(TEST_SUPPORT)) $(TESTED)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(RPATH) -rdynamic -pthread -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS_cmocka) $(DRIVER_LIBS) -ldl

$(BUILD)/tests/test_py_%: tests/python/test_%.py always
	@mkdir -p $(@D) && echo 'exec scripts/run-pytest.sh "$(VENV)" "$(BUILD)" $< "$$@"' | sed '1i $(HASH)!/bin/sh' >$@ && chmod +x $@

# This one stands in for CUDA's runtime and for NVML, so it needs the toolkit's headers and no GPU.
ifdef HAVE_cuda
$(eval $(call object,tests/test_gpu_faults.c,$(OBJ)/tests/test_gpu_faults.c.o,cmocka cuda,$(HARNESS_INCLUDES) -Itests))
$(BUILD)/tests/test_gpu_faults: $(call objects_of,$(addprefix harness/backends/cuda/device/,device.c nvml.c))
$(BUILD)/tests/test_gpu_faults: private DRIVER_LIBS += -Wl,--wrap=dlopen,--wrap=dlsym
else
$(BUILD)/tests/test_gpu_faults: always
	@mkdir -p $(@D) && { echo '$(HASH)!/bin/sh'; sed -n 's/^TEST(\(\w*\)).*/echo "[  SKIPPED ] \1"/p' tests/$(@F).c; } >$@ && chmod +x $@
endif

# Algorithms that exist to be broken. Tests reach them through SPEEDLAB_ALGORITHMS.
BUILT :=
$(foreach a,$(wildcard tests/algos/*),$(if $(call algorithm,$(a),$(BUILD)/$(a)),))
TEST_MODULES := $(BUILT)

# A second tree with the same driver and libraries, whose worker times samples by tests/fake_clock.
FAKE_CLOCK := $(BUILD)/tests/fake_clock
$(eval $(call object,tests/fake_clock/fake_clock.c,$(OBJ)/tests/fake_clock.o))
$(eval $(call object,harness/worker/main.c,$(OBJ)/tests/worker_main.o,,$(HARNESS_INCLUDES) -Dsl_now=fake_now))

$(FAKE_CLOCK)/libexec/speedlab-worker: $(OBJ)/tests/worker_main.o $(OBJ)/tests/fake_clock.o $(CORE)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(RPATH) -rdynamic -o $@ $^

$(FAKE_CLOCK)/bin/speedlab: $(BUILD)/bin/speedlab | $(FAKE_CLOCK)/libexec/speedlab-worker
	@mkdir -p $(@D) && cp -f $< $@ && ln -sf -t $(FAKE_CLOCK) ../../lib ../../share ../../include

.PHONY: test-programs run-tests
test-programs: programs $(TEST_PROGRAMS) $(TEST_MODULES) $(FAKE_CLOCK)/bin/speedlab

run-tests: all test-programs
	@scripts/run-tests.sh $(TEST_PROGRAMS)
