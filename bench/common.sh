# shellcheck shell=sh
# What the benchmarks of speedlab's own methods share. They run from the top of the checkout, after make.

speedlab=${BUILD:-build}/bin/speedlab
SPEEDLAB_ALGORITHMS=$(realpath "${BUILD:-build}")/tests/algos
export SPEEDLAB_ALGORITHMS
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs speedlab with its output kept in $scratch/log.
quietly() {
    "$speedlab" "$@" >"$scratch/log" 2>&1
}

# The same, for a command that must succeed. Prints the seconds that it took.
timed() {
    start=$(date +%s.%N)
    quietly "$@" || {
        cat "$scratch/log" >&2
        return 1
    }
    awk -v start="$start" -v end="$(date +%s.%N)" 'BEGIN { printf "%.2f\n", end - start }'
}

# columns FILE NAME...: those cells of a CSV file's ok rows, with - for an empty one.
columns() {
    file=$1
    shift
    tr -d '\r' <"$file" | awk -F, -v names="$*" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, name, " "); next }
        $at["status"] == "ok" {
            for (i = 1; i <= count; i++)
                printf "%s%s", $at[name[i]] == "" ? "-" : $at[name[i]], i < count ? " " : "\n"
        }'
}
