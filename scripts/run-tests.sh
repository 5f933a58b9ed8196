#!/bin/sh
# run-tests.sh PROGRAM...: runs cmocka programs, a few at a time, and adds up what passed, failed and was skipped.
set -u

# shellcheck disable=SC2016 # the inner shell expands these
run_one='
    start=$(date +%s)
    if "$1" >"$1.log" 2>&1; then result=ok; else result=FAILED; fi
    echo "$result" >"$1.result"
    times >"$1.times"
    cpu=$(awk -F "[ms ]+" "{ sum += 60 * (\$1 + \$3) + \$2 + \$4 } END { print sum }" "$1.times")
    printf "%-32s %s (%d s, CPU %d s)\n" "${1##*/}" "$result" $(($(date +%s) - start)) "${cpu%.*}"'
# A GPU's counters and clock also see the work of other programs, so the tests that read them run last, and alone.
alone='/test_gpu_(profile|repeats)$'
printf '%s\n' "$@" | grep -Ev "$alone" | xargs -P "${TEST_JOBS:-$(nproc)}" -I{} sh -c "$run_one" sh {}
printf '%s\n' "$@" | grep -E "$alone" | xargs -I{} sh -c "$run_one" sh {}

passed=0 skipped=0 failed=0
for program in "$@"; do
    passed=$((passed + $(grep -c '^\[       OK \]' "$program.log")))
    skipped=$((skipped + $(sed -n 's/^\[  SKIPPED \] \([A-Za-z_][A-Za-z0-9_]*\)$/\1/p' "$program.log" | sort -u | wc -l)))
    if [ "$(cat "$program.result")" != ok ]; then
        grep -v '^\[ RUN      \]\|^\[       OK \]' "$program.log"
        count=$(sed -n 's/^\[  FAILED  \] \([A-Za-z_][A-Za-z0-9_]*\)$/\1/p' "$program.log" | sort -u | wc -l)
        failed=$((failed + (count > 0 ? count : 1)))
    fi
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
