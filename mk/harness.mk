# The driver, the worker, and a library for each back end. The build folder is laid out like an installed tree.

sources_in = $(wildcard $(foreach d,$(1),harness/$(d)/*.c harness/$(d)/*.cu))
objects_of = $(patsubst %,$(OBJ)/%.o,$(1))
# Old-style, so that the path also serves the libraries which our libraries load.
RPATH := -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/speedlab'

DECLARATIONS := $(wildcard harness/backends/*/declaration.c)
SHARED_SOURCES := $(call sources_in,base system stats model profile) $(DECLARATIONS)
CORE := $(LIB)/libspeedlab.so
OPTIONAL_SOURCES := $(foreach s,$(call sources_in,formats),$(if $(call stated_needs,$(s)),$(s)))
CORE_SOURCES := $(filter-out harness/worker/main.c $(OPTIONAL_SOURCES),$(SHARED_SOURCES) $(call sources_in,problem modules job worker python formats))
$(eval $(call library,$(CORE),$(CORE_SOURCES),$(OBJ),cjson,$(HARNESS_INCLUDES),,libspeedlab.so))

# Back ends link these helpers statically, so none of them may define a public function or hold state that the worker
# shares. What has such state, they reach through sl_services (job/job.h).
HOST_SOURCES := $(call sources_in,backends/host)
$(foreach s,$(HOST_SOURCES),$(eval $(call object,$(s),$(OBJ)/$(s).o,,$(HARNESS_INCLUDES))))
HELPER_SOURCES := $(filter-out harness/system/clock.c,$(call sources_in,base system stats model profile)) $(HOST_SOURCES) \
                  $(addprefix harness/,problem/problem.c problem/buffers.c problem/host_memory.c modules/library.c job/job.c job/hooks.c)
$(OBJ)/helpers.a: $(call objects_of,$(HELPER_SOURCES))
	@rm -f $@ && $(AR) rcs $@ $^

# A linker script by which our libraries export only what the public headers declare, and these entry points. Each
# name is written as a pattern, which a library need not define. The OpenCL and MPI back ends also stand in for those
# functions of their API that they time.
ENTRY_POINTS := sl_serve sl_serve_python sl_this_backend sl_on_each_rank sl_magick_codec
$(OBJ)/exports.ld: $(wildcard harness/api/*.h) mk/harness.mk
	@mkdir -p $(@D)
	@{ echo 'VERSION { { global:'; \
	   { printf '%s\n' $(ENTRY_POINTS); sed -nE '/^(static|typedef|template) /d; s/^[a-z][^(]*\<(sl_\w+)\(.*/\1/p' harness/api/*.h; } | \
	     sed 's/^s\(.*\)/[s]\1;/'; \
	   echo 'cl[A-Z]*; MPI_*; PMPI_*; local: *; }; }'; } >$@
$(CORE): $(OBJ)/exports.ld

# The driver measures nothing, so it links no CUDA, MPI or OpenMP.
DRIVER_SOURCES := $(call sources_in,expression keys spec published description record diagnosis results import import/* topology launch revisions compile programs plan run tune tune/* report report/* driver)
CLI_SOURCES := $(call sources_in,cli)
DRIVER_OBJECTS := $(call objects_of,$(DRIVER_SOURCES) $(SHARED_SOURCES))
$(foreach s,$(DRIVER_SOURCES) $(CLI_SOURCES) harness/worker/main.c harness/launcher/main.c harness/binder/main.c,$(eval $(call object,$(s),$(OBJ)/$(s).o,cjson hwloc zlib pcre2 muparser,$(HARNESS_INCLUDES))))
$(call objects_of,$(DRIVER_SOURCES) $(CLI_SOURCES)): private C_FLAGS += $(DRIVER_CFLAGS)

# All of the driver's work is a library. Back ends declare themselves, so their objects are linked by name.
DRIVER_LIBRARY := $(OBJ)/libspeedlab-driver.a
$(DRIVER_LIBRARY): $(DRIVER_OBJECTS)
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/bin/speedlab: $(call objects_of,$(CLI_SOURCES) $(DECLARATIONS)) $(DRIVER_LIBRARY)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(DRIVER_LIBS)

$(BUILD)/libexec/speedlab-worker: $(OBJ)/harness/worker/main.c.o $(CORE)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(RPATH) -o $@ $^

$(BUILD)/libexec/speedlab-launcher: $(OBJ)/harness/launcher/main.c.o
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(BUILD)/libexec/speedlab-binder: $(OBJ)/harness/binder/main.c.o $(DRIVER_LIBRARY)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS_cjson) $(if $(HAVE_hwloc),$(LIBS_hwloc)) -lm

LINKS := $(BUILD)/share/speedlab/plots $(BUILD)/share/speedlab/experiments $(BUILD)/include/speedlab
$(LINKS):
	@mkdir -p $(@D) && ln -sfnr $(if $(filter %/include/speedlab,$@),harness/api,$(@F)) $@

HARNESS := $(BUILD)/bin/speedlab $(BUILD)/libexec/speedlab-worker $(BUILD)/libexec/speedlab-launcher $(BUILD)/libexec/speedlab-binder $(CORE) $(LINKS)

# $(call optional_library,NAME,SOURCES,FEATURES): libspeedlab-NAME.so, or a file that says why there is none.
define optional_library
ifeq ($(call lacking,$(3)),)
$$(eval $$(call library,$(LIB)/libspeedlab-$(1).so,$(2),$(OBJ),$(3) cjson,$(HARNESS_INCLUDES),$(CORE) $(LIBRARIES_OF_$(1)),libspeedlab-$(1).so))
$(LIB)/libspeedlab-$(1).so: $(call objects_of,$(DECLARATIONS)) $(OBJ)/helpers.a $(OBJ)/exports.ld
HARNESS += $(LIB)/libspeedlab-$(1).so
else
$$(eval $$(call absence,$(LIB)/missing/$(1),$(call lacking,$(3))))
HARNESS += $(LIB)/missing/$(1)
endif
endef

BACKENDS := $(DECLARATIONS:harness/backends/%/declaration.c=%)
$(foreach b,$(BACKENDS),$(eval $(call optional_library,$(b),$(filter-out $(DECLARATIONS),$(call sources_in,backends/$(b) backends/$(b)/*)),$(call backend_needs,$(b)))))
$(foreach s,$(OPTIONAL_SOURCES),$(eval $(call optional_library,$(basename $(notdir $(s))),$(s) $(wildcard $(basename $(s))/*.c),$(call stated_needs,$(s)))))

include mk/tracers.mk

STALE := $(filter-out $(HARNESS),$(wildcard $(LIB)/*.so $(LIB)/missing/*))
