# `make fuzz` gives each libFuzzer target in tests/fuzz FUZZ_SECONDS; FUZZERS=spec picks some. It needs clang
# and libclang-rt-dev.
# What it learns is kept in $(BUILD)/fuzz/NAME/corpus, and an input that breaks a target is left beside that.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := $(wildcard tests/fuzz/fuzz_*.c)
FUZZERS ?= $(FUZZ_TARGETS:tests/fuzz/fuzz_%.c=%)
FUZZ := $(BUILD)/fuzz
FUZZ_FLAGS := -std=c17 -D_GNU_SOURCE -pthread -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
              $(HARNESS_INCLUDES) -Itests $(call cflags_for,hwloc zlib pcre2 muparser graphicsmagick)

# The ordinary objects are never linked, but naming them brings the targets under `make lint`.
$(foreach s,$(FUZZ_TARGETS),$(eval $(call object,$(s),$(OBJ)/$(s).o,cjson,$(HARNESS_INCLUDES) -Itests)))

$(FUZZ)/obj/%.o: %.c $(BUILD)/config.h
	@mkdir -p $(@D)
	$(Q)$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@
-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)

fuzz_objects = $(patsubst %.c,$(FUZZ)/obj/%.o,$(SHARED_SOURCES) $(1))
$(patsubst %,$(FUZZ)/%/fuzzer,spec record import description output): $(call fuzz_objects,$(DRIVER_SOURCES))
$(FUZZ)/market/fuzzer: $(call fuzz_objects,$(wildcard harness/formats/market*.c) harness/formats/entries.c)
$(FUZZ)/events/fuzzer: $(call fuzz_objects)
FILE_READERS := $(call sources_in,problem modules job) $(filter-out $(OPTIONAL_SOURCES),$(call sources_in,formats))
$(FUZZ)/npy/fuzzer: $(call fuzz_objects,$(FILE_READERS))
$(FUZZ)/tiff/fuzzer: $(call fuzz_objects,$(FILE_READERS) harness/formats/magick.c harness/formats/magick/tiff.c)
$(FUZZ)/tiff/fuzzer: DRIVER_LIBS += $(LIBS_graphicsmagick) -Wl,--wrap=sl_library_symbol,--wrap=sl_usable_memory

$(FUZZ)/%/fuzzer: $(FUZZ)/obj/tests/fuzz/fuzz_%.o
	@mkdir -p $(@D)/corpus
	$(Q)$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(DRIVER_LIBS)

.SECONDARY: $(FUZZ_TARGETS:%.c=$(FUZZ)/obj/%.o)
.PHONY: fuzz
fuzz: $(FUZZERS:%=$(FUZZ)/%/fuzzer)
	@for name in $(FUZZERS); do \
	  (cd $(FUZZ)/$$name && ./fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -print_final_stats=1 \
	    $(patsubst %,-dict=$(CURDIR)/%,$(wildcard tests/fuzz/words.dict)) corpus $(CURDIR)/tests/fuzz/seeds/$$name) || exit 1; \
	done
