#!/bin/sh
# tidy.sh CLANG_TIDY FILE FLAG...: runs clang-tidy, and shows its output only if it objects.
tidy=$1 file=$2
shift 2
output=$("$tidy" --quiet "$file" -- "$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    exit 1
}
