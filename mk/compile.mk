# How a source becomes an object, and objects a library.

OBJ := $(BUILD)/obj
LIB := $(BUILD)/lib/speedlab

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            -Wno-missing-field-initializers \
            $(if $(findstring clang,$(shell $(CC) --version)),-Wno-format-nonliteral,-Wno-format-truncation)
# No fast-math anywhere. Fused multiply-adds are allowed, as they are by default in GNU C and in CUDA.
C_FLAGS := -std=c17 -D_GNU_SOURCE -fPIC -pthread -ffp-contract=fast -fno-math-errno $(CPPFLAGS) $(CFLAGS)
CU_FLAGS := -O3 -Xcompiler=-fPIC $(CPPFLAGS) $(NVCCFLAGS)
CU_WARNINGS := -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers

# The harness sees all of itself; an algorithm sees only the public headers.
HARNESS_INCLUDES := -Iharness -I$(BUILD) $(CFLAGS_cjson)
MODULE_INCLUDES := -Iharness/api

define CONFIG
// Written by make.
#define SL_VERSION "$(VERSION)"
#define SL_COMPILER "$(shell $(CC) --version | head -n 1)"
#define SL_COMPILER_FLAGS "$(subst ",\",$(filter-out -I% -isystem /%,$(C_FLAGS)))"
#define SL_CUDA_COMPILER "$(if $(HAVE_cuda),nvcc $(CUDA_VERSION))"
#define SL_CUDA_FLAGS "$(subst ",\",$(filter-out -I% -isystem /%,$(CU_FLAGS) $(CUDA_CODE)))"
$(if $(HAVE_libcsv),,$(HASH)define SL_WITHOUT_LIBCSV "$(WHY_libcsv)")
$(if $(HAVE_pcre2),,$(HASH)define SL_WITHOUT_PCRE2 "$(WHY_pcre2)")
$(if $(HAVE_muparser),,$(HASH)define SL_WITHOUT_MUPARSER "$(WHY_muparser)")
$(if $(HAVE_hwloc),,$(HASH)define SL_WITHOUT_HWLOC)
$(if $(HAVE_zlib),,$(HASH)define SL_WITHOUT_ZLIB "$(WHY_zlib)")
endef

# Everything depends on this file, which changes only when the compilers or their flags do.
.PHONY: always
$(BUILD)/config.h: export TEXT = $(CONFIG)
$(BUILD)/config.h: always
	@test -n '$(call has_header,cjson/cJSON.h,$(CFLAGS_cjson))' -a -n '$(call has_header,Random123/philox.h)' || \
	  { echo 'speedlab needs cJSON and Random123 (libcjson-dev, librandom123-dev); scripts/install-packages.sh installs them' >&2; exit 1; }
	@mkdir -p $(@D) && echo "$$TEXT" | cmp -s - $@ || echo "$$TEXT" >$@

compile.c = $(CC) $(C_FLAGS) $(WARNINGS) $(call cflags_for,$(1))
# C++14 compiles in half the time; CUB and cooperative groups insist on C++17.
compile.cu = $(NVCC) -std=c++$(if $(filter cub,$(1)),17,14) $(CU_FLAGS) $(CU_WARNINGS) $(call code_for,$(1)) \
             $(call cflags_for,$(filter npp rdc,$(1)))
code_for = $(if $(filter hopper,$(1)),$(hopper_code),$(CUDA_CODE))

# Warnings are kept for `make lint`, which then need not compile again.
keep_warnings = 2>$@.warnings; status=$$?; cat $@.warnings >&2; exit $$status

# $(call object,SOURCE,OBJECT,FEATURES,FLAGS). The first flags given for a source are also those of its lint.
define object
ifndef FLAGS_OF_$(1)
FLAGS_OF_$(1) := $(4)
FEATURES_OF_$(1) := $(3)
OBJECT_OF_$(1) := $(2)
COMPILED += $(1)
endif
$(2): $(1) $(BUILD)/config.h
	@mkdir -p $$(@D)
	$(Q)$$(call compile$(suffix $(1)),$(3)) $(4) -MMD -MP -MF $$(@:.o=.d) -c $$< -o $$@ $$(keep_warnings)
endef

# $(call device_link,OBJECT,OBJECTS WITH RELOCATABLE DEVICE CODE,FEATURES)
define device_link
$(1): $(2)
	$(Q)$$(NVCC) -dlink $$(CU_FLAGS) $$(call code_for,$(3)) $$^ -o $$@
endef

# $(call library,TARGET,SOURCES,FOLDER OF OBJECTS,FEATURES,FLAGS,OUR LIBRARIES THAT IT CALLS,SONAME)
define library
$(foreach s,$(2),$(eval $(call object,$(s),$(3)/$(s).o,$(4),$(5))))
ifneq ($(filter rdc,$(4)),)
$(call device_link,$(3)/$(firstword $(2)).dlink.o,$(patsubst %,$(3)/%.o,$(filter %.cu,$(2))),$(4))
$(1): $(3)/$(firstword $(2)).dlink.o
endif
$(1): $(patsubst %,$(3)/%.o,$(2)) | $(6)
	@mkdir -p $$(@D)
	$(if $(Q),@echo '  $(patsubst $(BUILD)/%,%,$(1))')
	$(Q)$$(CC) -shared -pthread $$(CFLAGS) $$(LDFLAGS) -Wl,-z,defs,--disable-new-dtags $(if $(7),-Xlinker -soname=$(7)) -o $$@ $$^ $(6) $$(call libs_for,$(4)) -lm -ldl
endef

# $(call absence,TARGET,FEATURE): says to the worker why something was not built.
define absence
$(1): always
	@mkdir -p $$(@D) && echo '$$(WHY_$(2))' >$$@
endef
