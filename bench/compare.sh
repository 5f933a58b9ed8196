#!/bin/sh
# compare.sh [TRIALS]: how often `compare` raises an alarm for a spec against itself, and against the same spec
# with a quarter more steps. In alternation, at most 1 in 20 may be false, and 19 in 20 must be caught.
set -eu
. bench/common.sh
trials=${1:-20}

for steps in 40 50; do
    printf '{"algorithm": "heat", "backends": "serial/naive", "sizes": 256, "energy": false, "params": {"steps": %d}}\n' \
        "$steps" >"$scratch/$steps.json"
done

# Prints 1 if the comparison found something slower, and otherwise 0.
alarm() {
    quietly compare "$@" || grep -q 'regression: 1 slower' "$scratch/log" || {
        cat "$scratch/log" >&2
        return 1
    }
    grep -c 'regression: 1 slower' "$scratch/log" || true
}

false_alarms=0 caught=0 stored_false_alarms=0 stored_caught=0
for _ in $(seq "$trials"); do
    same=$(alarm "$scratch/40.json" "$scratch/40.json" --out "$scratch/runs")
    slower=$(alarm "$scratch/40.json" "$scratch/50.json" --out "$scratch/runs")
    for run in before:40 again:40 after:50; do
        timed run "$scratch/${run#*:}.json" --no-report --out "$scratch/runs/${run%:*}" >/dev/null
    done
    stored_same=$(alarm "$scratch/runs/before" "$scratch/runs/again")
    stored_slower=$(alarm "$scratch/runs/before" "$scratch/runs/after")
    rm -r "$scratch/runs"
    false_alarms=$((false_alarms + same)) caught=$((caught + slower))
    stored_false_alarms=$((stored_false_alarms + stored_same)) stored_caught=$((stored_caught + stored_slower))
done
echo "two specs:   $false_alarms false alarms in $trials; caught 25% more work $caught times in $trials"
echo "stored runs: $stored_false_alarms false alarms in $trials; caught 25% more work $stored_caught times in $trials"
[ $((20 * false_alarms)) -le "$trials" ] && [ $((20 * caught)) -ge $((19 * trials)) ]
