#!/bin/sh
# fetch-arm64.sh FOLDER: puts cJSON for arm64 there. It needs no root, and leaves the system's lists of packages alone.
set -eu
[ ! -e "$1/libcjson.so" ] || exit 0
mkdir -p "$1"
folder=$(realpath "$1") scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial && : >status

apt_for_arm() {
    timeout 60 apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none \
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::State::Lists=$scratch/lists" -o "Dir::State::status=$scratch/status" \
        -o "Dir::Cache=$scratch" "$@"
}
apt_for_arm update || true # a third party's source may lack arm64
apt_for_arm download libcjson1
dpkg -x libcjson1_*.deb .
cp usr/lib/*/libcjson.so.1 "$folder"
ln -sf libcjson.so.1 "$folder/libcjson.so"
