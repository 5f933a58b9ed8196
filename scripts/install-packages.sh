#!/bin/sh
# install-packages.sh [GROUP...]: installs the missing Debian or Ubuntu packages in scripts/packages/GROUP*.txt.
# Where it cannot, it says what to install and succeeds, so that the build goes on with what is there.
set -u
[ $# -gt 0 ] || set -- run

lists=$(dirname "$0")/packages
wanted=$(for group in "$@"; do sed 's/#.*//' "$lists/$group"*.txt; done)

advise() {
    echo "$1 Going on with what is here. To get everything, install:"
    echo "$2" | xargs | fold -s -w 100 | sed 's/^/    /'
    echo "docs/building.md has a way that needs no root, through conda-forge."
    exit 0
} >&2

command -v apt-get >/dev/null || advise "This is not Debian or Ubuntu." "$wanted"

missing=
for package in $wanted; do
    # Alternatives are written a|b: any will do, and the first is installed.
    # shellcheck disable=SC2016 # dpkg-query expands this
    echo "$package" | tr '|' '\n' | xargs dpkg-query -W -f '${db:Status-Status}\n' 2>/dev/null | grep -qx installed ||
        missing="$missing ${package%%|*}"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || advise "Installing packages needs root." "$missing"
    as_root=sudo
    [ -t 0 ] || as_root="sudo -n"
fi
echo "${as_root:+$as_root }apt-get update && ${as_root:+$as_root }apt-get install -y --no-install-recommends$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of names
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null ||
    advise "The packages could not be installed." "$missing"
