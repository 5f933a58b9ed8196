#!/bin/sh
# dist.sh NAME BUILD: packs the sources as BUILD/NAME.tar.gz.
set -eu
name=$1 build=$2
mkdir -p "$build"

# A tree that came from a tarball has no git to ask.
sources() {
    if [ -e .git ] && [ -n "$(git ls-files Makefile 2>/dev/null)" ]; then
        # Git still lists a file whose removal is not yet committed.
        git ls-files -z --cached --deleted | sort -z | uniq -zu
    else
        find . \( -type d -name '.?*' ! -name .ci -o -path ./build -o -path './build-*' -o -path "./$build" -o -path './reports/*' ! -path './reports/reference*' \) \
            -prune -o -type f -printf '%P\0' | sort -z
    fi
}

sources >"$build/$name.files"
tar --create --gzip --file "$build/$name.tar.gz" --transform "s|^|$name/|S" --owner=0 --group=0 --numeric-owner \
    --mode=go-w,a+rX --null --files-from "$build/$name.files"
rm "$build/$name.files"
echo "Wrote $build/$name.tar.gz"
