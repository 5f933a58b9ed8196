#!/bin/sh
# tidy.sh CLANG_TIDY FILE FLAG...: runs clang-tidy, and shows its output only if it objects.
tidy=$1 file=$2
shift 2
# The analyser follows fewer paths than by default, which would take seconds for each file.
output=$("$tidy" --quiet "$file" -- -Xclang -analyzer-config -Xclang max-nodes=15000 "$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    exit 1
}
