#!/bin/sh
# run-sanitized.sh FOLDER COMMAND...: fails if the command does, or if any process under it met a sanitizer.
# Findings go to files, because a worker's would otherwise pass for a variant's printing.
set -u
findings=$1
shift
rm -rf "$findings" && mkdir -p "$findings"

# Every back end's library defines sl_this_backend, on purpose.
export ASAN_OPTIONS="log_path='$findings/report':allocator_may_return_null=1:detect_odr_violation=0"
export LSAN_OPTIONS="suppressions='$PWD/tests/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS="log_path='$findings/report':print_stacktrace=1"
# Open MPI unloads the plug-ins that leak, so no suppression can name them: ranks get every check but that one.
export OMPI_MCA_orte_fork_agent="env LSAN_OPTIONS=detect_leaks=0"

"$@"
status=$?
# A process that a test kills in mid-check may leave a file with no finding in it.
if grep -rlE 'ERROR: [A-Za-z]+Sanitizer|runtime error' "$findings" >"$findings.list"; then
    while read -r report; do head -n 60 "$report"; done <"$findings.list" | head -n 400
    echo "$(wc -l <"$findings.list") processes met a sanitizer; see $findings"
    exit 1
fi
exit "$status"
