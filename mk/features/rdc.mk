# Relocatable device code, for kernels that launch kernels or call functions of other files. A library with this feature
# gets a device link before its own.

CFLAGS_rdc := -rdc=true
LIBS_rdc := -lcudadevrt
RDC_LINKS := $(if $(HAVE_cuda),$(shell $(CC) -shared -nostdlib $(LDFLAGS) $(filter -L%,$(LIBS_cuda)) $(LIBS_rdc) -o /dev/null 2>/dev/null && echo yes))
$(eval $(call feature,rdc,$(RDC_LINKS),built without the device runtime (libcudadevrt.a); install that part of the CUDA Toolkit and build again))
