# The tests: a program for each tests/test_*.c. TESTS="spec stats" runs some of them.

# The longest start first, so that no core is left idle at the end.
LONGEST_TESTS := variants sources register heat
TESTS ?= $(LONGEST_TESTS) $(filter-out $(LONGEST_TESTS),$(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c)))
TEST_SUPPORT := $(wildcard tests/support/*.c)
TEST_PROGRAMS := $(TESTS:%=$(BUILD)/tests/test_%)

$(foreach s,$(wildcard tests/test_*.c) $(TEST_SUPPORT),$(eval $(call object,$(s),$(OBJ)/$(s).o,cmocka,$(HARNESS_INCLUDES) -Itests)))

$(BUILD)/tests/driver.a: $(filter-out $(OBJ)/harness/cli/% $(call objects_of,$(CORE_SOURCES)),$(DRIVER_OBJECTS))
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/test_%: $(OBJ)/tests/test_%.c.o $(call objects_of,$(TEST_SUPPORT)) $(BUILD)/tests/driver.a $(CORE)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(RPATH) -o $@ $^ $(LIBS_cmocka) $(LIBS_cjson) -lm -ldl

# Algorithms that exist to be broken. Tests reach them through SPEEDLAB_ALGORITHMS.
BUILT :=
$(foreach a,$(wildcard tests/algos/*),$(if $(call algorithm,$(a),$(BUILD)/$(a)),))
TEST_MODULES := $(BUILT)

.PHONY: test-programs run-tests
test-programs: programs $(TEST_PROGRAMS) $(TEST_MODULES)

run-tests: all test-programs
	@scripts/run-tests.sh $(TEST_PROGRAMS)
