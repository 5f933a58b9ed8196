#!/bin/sh
# reference.sh BUILD WORK FOLDER: measures every published table into WORK, and once all are done puts their records
# and pages in FOLDER's place. If it is stopped, the next call goes on from there.
set -eu
speedlab=$1/bin/speedlab work=$2 folder=$3

measure() {
    "$speedlab" reproduce "$@" --set energy=false --require cuda --resume --no-report --out "$work"
}

"$speedlab" reproduce all --dry-run --set timeout=1800 --require cuda --require mpi >/dev/null

# Table 4.8 comes first, so that its call of six minutes starts early. A time-out lets the slow cells run, and "auto"
# gives six rounds to every call of under a second.
measure 4.8 4.7 4.6 reeves streams --set rounds=auto --set timeout=1800 --require serial
# Some of these take just under a second, and must not get five rounds by chance.
measure 4.1 4.2 4.3 4.4 4.5 liu zhao --set rounds=6

"$speedlab" report "$work" --page-only >/dev/null
kept=$(mktemp -d)
trap 'rm -rf "$kept"' EXIT
cp "$work/index.html" "$kept"
for record in "$work"/*/run.json; do
    run=${record%/*}
    mkdir "$kept/${run##*/}"
    cp "$record" "$run/cases.jsonl" "$run/index.html" "$kept/${run##*/}"
done
rm -rf "$folder"
mkdir -p "$folder"
cp -R "$kept"/. "$folder"
echo "The records and pages are in $folder. To measure afresh, remove $work."
