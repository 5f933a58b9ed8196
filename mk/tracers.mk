# The libraries that a profile loads into workers and into users' programs. They link nothing of ours, and no
# sanitizer's runtime, which could not start in a program that was built without it.

HAVE_tracer := yes
CFLAGS_tracer := -fvisibility=hidden -fno-sanitize=all
LIBS_tracer := -fno-sanitize=all

HAVE_cuda_tracer := yes
CFLAGS_cuda_tracer := $(CFLAGS_cuda) -idirafter harness/tracers/cuda/for_c
LIBS_cuda_tracer := $(filter-out -lcudart,$(LIBS_cuda))

# $(call tracer,NAME,FEATURES): libspeedlab-trace-NAME.so, or a file that says why there is none.
define tracer
ifeq ($(call lacking,$(2)),)
$$(eval $$(call library,$(LIB)/libspeedlab-trace-$(1).so,$(call sources_in,tracers/$(1)),$(OBJ),$(2),-Iharness))
HARNESS += $(LIB)/libspeedlab-trace-$(1).so
else
$$(eval $$(call absence,$(LIB)/missing/trace-$(1),$(call lacking,$(2))))
HARNESS += $(LIB)/missing/trace-$(1)
endif
endef

$(eval $(call tracer,openmp,tracer))
$(eval $(call tracer,cuda,tracer cuda_tracer cupti))
