#!/bin/sh
# How the cost of planning, running, `report` and `compare` grows from 1,000 cases to 10,000.
set -eu
. bench/common.sh

for cases in 1000 10000; do
    set -- faulty --only serial --set "sizes=1:$((cases / 2))" --set iterations=1 --set warmup=0
    plan=$(timed run "$@" --dry-run)
    run=$(timed run "$@" --no-report --out "$scratch/$cases")
    report=$(timed report "$scratch/$cases")
    compare=$(timed compare "$scratch/$cases" "$scratch/$cases")
    echo "$cases cases: planning $plan s, run $run s, report $report s, compare $compare s"
done
