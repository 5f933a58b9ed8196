#!/bin/sh
# Times a variant that spins for a known time. Each reading must be within 2% or 1 µs.
set -eu
. bench/common.sh

timed run faulty --only serial/broken --no-report --out "$scratch/run" --set sizes=1 --set energy=false \
    --set microseconds=1,10,100,1000,10000 >/dev/null
columns "$scratch/run/results.csv" microseconds compute_s | awk '{
    off = 1e6 * $2 - $1
    good = off * off <= 1 || off * off <= (0.02 * $1) ^ 2
    printf "spins %6d µs, reads %10.3f µs: %s\n", $1, 1e6 * $2, good ? "good" : "TOO FAR OFF"
    bad += !good
} END { exit bad || NR != 5 }'
