# `make test-ports`: builds as other users do, and checks the CPU variants' answers in each of those builds.
# A port builds only what can differ in it: no code for GPUs, and no variant that only calls a library.

PORTS ?= clang aarch64 native
NOT_PORTED := cuda openacc opencl octave openblas fftw hypre $(WITHOUT)
# The driver measures nothing, and compiles in a third of the time without optimisation.
ALL_PORTS := CFLAGS=-O2 DRIVER_CFLAGS=-O0 VECTORS= WITHOUT='$(NOT_PORTED)'

# Each has its variables for make, and may have a command that fails where it cannot be built.
PORT_native := CFLAGS='-O3 -march=native'

# clang-tidy reads the code for the narrowest vectors, so this takes the widest.
PORT_clang := CC=clang CFLAGS='-O2 -march=native'
CAN_PORT_clang := clang --version

ARM := aarch64-linux-gnu
ARM_LIBRARIES := $(abspath $(BUILD))/ports/arm64
PORT_aarch64 := CC=$(ARM)-gcc AR=$(ARM)-ar WITHOUT='$(NOT_PORTED) mpi libcsv' PKG_CONFIG=false \
                LDFLAGS='-L$(ARM_LIBRARIES) -Wl,-rpath,$(ARM_LIBRARIES)'
CAN_PORT_aarch64 := $(ARM)-gcc --version && qemu-aarch64 --version && scripts/fetch-arm64.sh $(ARM_LIBRARIES)
EMULATOR_aarch64 := qemu-aarch64 -L /usr/$(ARM)

.PHONY: test-ports $(PORTS:%=test-port-%)
test-ports:
	@$(MAKE) $(IN_PARALLEL) $(PORTS:%=test-port-%)

$(PORTS:%=test-port-%): test-port-%:
	@($(or $(CAN_PORT_$*),true)) >/dev/null || { echo '$*: SKIPPED, for the reason above'; exit 0; }; \
	$(MAKE) -s V=1 BUILD=$(BUILD)/ports/$* $(ALL_PORTS) $(PORT_$*) programs && \
	scripts/check-port.sh $(BUILD)/ports/$* '$(EMULATOR_$*)' $(ALGOS)
