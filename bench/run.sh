#!/bin/sh
# run.sh BUILD FOLDER [OPTION...]: measures each tuned variant beside its peer, and prints the ratios and targets.
set -eu
build=$1 out=$2
shift 2

status=0
"$build/bin/speedlab" run experiments/speed --out "$out" "$@" >/dev/null || status=$?
[ "$status" -le 1 ] || exit "$status"

# An earlier run's OpenCV rows must not stand in this run's table.
rm -f "$out"/opencv/*/opencv.json
if python3 -c 'import cv2' 2>/dev/null; then
    python3 bench/opencv.py "$build/bin/speedlab" "$out/opencv" >/dev/null || status=1
else
    echo "OpenCV's rows are left out; pip install opencv-python-headless brings them" >&2
fi

"$build/tests/score" bench/targets.json "$out" >"$out/targets.md" || status=1
cat "$out/targets.md"
exit "$status"
