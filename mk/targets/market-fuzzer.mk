# What the Matrix Market target of `make fuzz` is built from.

$(FUZZ)/market/fuzzer: $(call fuzz_objects,,$(wildcard harness/formats/market*.c) harness/formats/entries.c)
