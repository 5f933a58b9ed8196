#!/bin/sh
# Sets the bytes from memory that `speedlab profile` counts beside those of ncu for the same kernel, in another
# run. They must be within 5%.
set -eu
. bench/common.sh

while read -r algorithm size variant kernel; do
    set -- "$algorithm" --only "$variant" --no-report --out "$scratch/run" --set "sizes=$size" --set rounds=1 \
        --set iterations=1 --set warmup=0 --set energy=false --set transfer=pinned
    timed profile "$@" >/dev/null
    ours=$(columns "$scratch/run/results.csv" memory_read_bytes memory_bytes)
    SPEEDLAB_NO_CUPTI=1 ncu --clock-control none --target-processes all --kernel-name "$kernel" --launch-count 1 \
        --metrics dram__bytes_read.sum,dram__bytes.sum --print-units base --log-file "$scratch/ncu" \
        "$speedlab" run "$@" >"$scratch/log" 2>&1
    theirs=$(tr -d , <"$scratch/ncu" |
        awk '$1 == "dram__bytes_read.sum" { read = $NF } $1 == "dram__bytes.sum" { all = $NF } END { print read, all }')
    echo "$algorithm $variant $size $ours $theirs"
done <<LIST >"$scratch/pairs"
matadd 4000 cuda/tuned add
sumsq 30000000 cuda/tuned add_squares
matvec 6000 cuda/naive multiply
LIST

awk '{
    good = NF == 7 && ($4 / $6 - 1) ^ 2 <= 0.05 ^ 2 && ($5 / $7 - 1) ^ 2 <= 0.05 ^ 2
    printf "%-7s %-11s %9s: read %7.2f MB, by ncu %7.2f; in all %7.2f MB, by ncu %7.2f: %s\n", $1, $2, $3, $4 / 1e6,
        $6 / 1e6, $5 / 1e6, $7 / 1e6, good ? "good" : "TOO FAR OFF"
    bad += !good
} END { exit bad || !NR }' "$scratch/pairs"
