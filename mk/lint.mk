# `make lint`: the formatter, the linters, and the compilers with warnings as errors. `make format` mends the first.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
# The copies of released files in tests/interface/2 must never change.
CODE = $(filter-out tests/interface/2/%,$(shell find $(wildcard harness algos matlab tests examples bench packaging) \
         -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.cl'))
SCRIPTS = .ci/run $(shell find $(wildcard scripts tests packaging bench) -name '*.sh' -o -name '*.bash')
# LINT=algos/heat lints only the sources under these paths. Make has a default for that name, which must not count.
ifeq ($(origin LINT),default)
LINT :=
endif
LINTED = $(filter $(if $(LINT),$(addsuffix %,$(LINT)),%),$(COMPILED))

.PHONY: lint lint-all lint-text lint-includes format
lint:
	@$(MAKE) $(IN_PARALLEL) lint-all

lint-all: lint-text $(patsubst %,$(BUILD)/lint/%.ok,$(LINTED))

lint-text:
	@$(CLANG_FORMAT) --dry-run --Werror $(CODE)
	@shellcheck $(SCRIPTS)

lint-all: $(if $(LINT),,lint-includes)
lint-includes:
	@scripts/check-includes.sh scripts/includes.txt

# pyproject.toml configures both tools. Tests need no annotations, so mypy leaves them out.
PYTHON_CODE = $(shell find $(wildcard python packaging examples experiments bench algos tests) -name '*.py' -o -name '*.ipynb')
.PHONY: lint-python
lint-all: $(if $(LINT),,lint-python)
lint-python: $(VENV)/ready
	@$(VENV)/bin/ruff format -q --diff --no-cache $(PYTHON_CODE)
	@$(VENV)/bin/ruff check -q --no-cache $(PYTHON_CODE)
	@$(VENV)/bin/mypy --no-error-summary --cache-dir=$(BUILD)/lint/mypy $(filter-out tests/%,$(filter %.py,$(PYTHON_CODE)))

# The page's scripts. deno.json, beside them, has the settings.
DENO = cd plots/page && DENO_DIR=$(abspath $(BUILD))/lint/deno DENO_NO_UPDATE_CHECK=1 $(abspath $(VENV))/bin/deno
.PHONY: lint-javascript
lint-all: $(if $(LINT),,lint-javascript)
lint-javascript: $(VENV)/ready
	@$(DENO) fmt -q --check *.js
	@$(DENO) lint -q
	@$(DENO) check -q *.js

format: $(VENV)/ready
	@$(DENO) fmt -q *.js
	@$(CLANG_FORMAT) -i $(CODE)
	@$(VENV)/bin/ruff format -q --no-cache $(PYTHON_CODE)

HEADERS := $(filter %.h %.cuh,$(CODE))

$(BUILD)/lint/%.c.ok: %.c $(HEADERS) .clang-tidy $(BUILD)/config.h
	@! grep -s . $(OBJECT_OF_$<).warnings
	$(Q)scripts/tidy.sh $(CLANG_TIDY) $< -std=c17 -D_GNU_SOURCE $(CPPFLAGS) $(FLAGS_OF_$<) \
	  $(filter-out -fopenacc -foffload% -fcf-protection%,$(call cflags_for,$(FEATURES_OF_$<)))
	@mkdir -p $(@D) && touch $@

# clang-tidy cannot parse a current toolkit's headers, so cppcheck lints CUDA files, as plain C++.
AS_PLAIN_CPP := --language=c++ -D__cplusplus -D__CUDACC__ -D__CUDA_ARCH__=900 -D__CUDA_ARCH_FEAT_SM90_ALL -D__global__= \
                -D__device__= -D__host__= -D__constant__= -D__shared__=static '-D__align__(n)=' '-D__launch_bounds__(...)='

$(BUILD)/lint/%.cu.ok: %.cu $(HEADERS) $(BUILD)/config.h
	@mkdir -p $(@D)
	$(Q)cppcheck -q --enable=warning --inline-suppr --error-exitcode=1 $(AS_PLAIN_CPP) -Iharness -Iharness/api $<
	@! grep -s . $(OBJECT_OF_$<).warnings
	@touch $@

$(foreach s,$(LINTED),$(eval $(BUILD)/lint/$(s).ok: $(OBJECT_OF_$(s))))
