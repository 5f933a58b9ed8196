#!/bin/sh
# check-port.sh BUILD EMULATOR ALGORITHM...: checks the answers of a build's serial and OpenMP variants.
# EMULATOR is a command, or empty. The kernel may not know to start it, so a script stands in for each program.
set -eu
build=$(realpath "$1") emulator=$2
shift 2
tree=$build/checked
rm -rf "$tree" && mkdir -p "$tree/bin" "$tree/libexec"
ln -s -t "$tree" ../lib ../share ../include
cp "$build/bin/speedlab" "$tree/bin"
for program in "$build"/libexec/*; do
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$program" >"$tree/libexec/${program##*/}"
done
chmod +x "$tree"/libexec/*

# Idle threads that spin would crawl beside the other ports.
export OMP_WAIT_POLICY=passive XDG_CACHE_HOME="$tree/cache"
for algorithm; do
    $emulator "$tree/bin/speedlab" run "$algorithm" --check --no-report --only serial,openmp --set threads=2 \
        --out "$tree/out/$algorithm" >"$tree/log" 2>&1 || {
        cat "$tree/log"
        echo "${build##*/}: $algorithm FAILED"
        exit 1
    }
done
echo "${build##*/}: $# algorithms are right"
