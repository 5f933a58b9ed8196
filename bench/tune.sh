#!/bin/sh
# tune.sh [TARGET OPTION...]: sets `tune` against `run` over the same configurations, of one variant at one
# size. Its winner must be within 3% of the best, going by run's figures, in a fifth of run's time.
set -eu
. bench/common.sh

[ $# -gt 0 ] || set -- saxpy --only cuda/naive --set sizes=5e5 --set transfer=pinned \
    --set block_sizes=64:1024:64 --set grid_sizes=2:8192:x2

tune_seconds=$(timed tune "$@" --out "$scratch/tune")
cat "$scratch/log"
run_seconds=$(timed run "$@" --set energy=false --no-report --out "$scratch/run")
winner=$(columns "$scratch/tune/tune.csv" place block grid tile | sed -n 's/^winner //p')

# `run` shows the grid that covers the data, where `tune` shows none; that is the largest for its block.
columns "$scratch/run/results.csv" block grid tile compute_s | sort -k2,2n |
    awk -v winner="$winner" -v tune="$tune_seconds" -v run="$run_seconds" '
        NR == 1 || $4 < best { best = $4 }
        $1 " " $2 " " $3 == winner || $1 " - " $3 == winner { found = $4 }
        END {
            printf "%d configurations: tune took %.2f s and run %.2f s (%.2f of it)\n", NR, tune, run, tune / run
            if (!found) { print "the winner, " winner ", is not among them"; exit 1 }
            printf "the winner is %.1f%% slower than the best\n", 100 * (found / best - 1)
            exit found > 1.03 * best || tune > run / 5
        }'
