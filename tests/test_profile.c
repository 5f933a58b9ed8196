// `speedlab profile`: its pass, its record, its timelines and its counters.
#include "support/support.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define BRIEFLY "--set", "rounds=1", "--set", "iterations=1", "--set", "warmup=0", "--out", "out"
#define PROFILE(...) SPEEDLAB("profile", __VA_ARGS__, BRIEFLY, "--no-report")

static const char SLEEPING_THREADS[] = "#pragma omp parallel num_threads(2)\n"
                                       "    usleep(omp_get_thread_num() ? 30000 : 1000);\n";
static const char FRESH_PAGES[] =
    "    volatile char *pages = mmap(0, 500 << 12, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
    "    madvise((void *)pages, 500 << 12, MADV_NOHUGEPAGE);\n"
    "    for (int i = 0; i < 500; i++) pages[i << 12] = 1;\n"
    "    munmap((void *)pages, 500 << 12);\n";
#define INCLUDES "#define _DEFAULT_SOURCE 1\n#include <omp.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"

// A variant of sumsq that does this before its work.
static void write_variant(const char *file, const char *first) {
    write_text(file,
               keep_text(sl_format(INCLUDES "#include \"sumsq.h\"\nstatic void run(sl_call *call) {\n%s"
                                            "    uint64_t sum = 0;\n"
                                            "    for (int64_t i = 0; i < call->rows; i++)\n"
                                            "        sum += square(((int32_t *)call->data[VALUES])[i]);\n"
                                            "    *(uint64_t *)call->data[SUM] = sum;\n}\n"
                                            "SL_VARIANT(.run = run);\n",
                                   first)));
    write_text("spec.json",
               keep_text(sl_format("{\"algorithm\": \"sumsq\", \"sources\": \"%s\", \"sizes\": 100, "
                                   "\"backends\": [\"mine\"]}",
                                   file)));
}

// Of the last case in the record that has one.
static const cJSON *stored_profile(void) {
    const cJSON *profile = NULL;
    SL_FOR_STRING (line, sl_split_at(test_pool(), read_text("out/cases.jsonl"), "\n")) {
        const cJSON *own = sl_get(keep_json(cJSON_Parse(line)), "profile");
        profile = own ? own : profile;
    }
    assert_non_null(profile);
    return profile;
}

// The seconds of the spans of a kind, in any lane or process for NULL.
static double seconds_of(const char *kind, const char *process, const char *lane) {
    double seconds = 0;
    SL_EACH (span, sl_get(stored_profile(), "timeline"))
        if (sl_same(sl_text(span, "kind"), kind) && (!lane || sl_same(sl_text(span, "lane"), lane)) &&
            (!process || sl_same(sl_text(span, "process"), process)))
            seconds += sl_number(span, "seconds");
    return seconds;
}

static int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const cJSON *only_result(void) {
    return ROW(read_csv("out/results.csv"), "status", "ok");
}

TEST(only_a_profile_has_the_counters_columns_and_its_pass_adds_no_sample) {
    expect_status(SPEEDLAB("run", "sumsq", "--only", "serial", "--set", "sizes=100", BRIEFLY, "--no-report"),
                  0);
    const char *times = read_text("out/samples.csv"), *plain = read_text("out/results.csv");
    expect_lacks(plain, "page_faults");
    expect_status(PROFILE("sumsq", "--only", "serial", "--set", "sizes=100", "--resume"), 0);
    assert_string_equal(read_text("out/samples.csv"), times);
    assert_memory_equal(read_text("out/results.csv"), plain, strcspn(plain, "\r\n"));
    assert_true(cell_number(only_result(), "page_faults") >= 0);
    assert_true(seconds_of("call", NULL, "thread 0") > 0);

    const char *record = read_text("out/cases.jsonl");
    expect_status(PROFILE("sumsq", "--only", "serial", "--set", "sizes=100", "--resume"), 0);
    assert_string_equal(read_text("out/cases.jsonl"), record);
}

TEST(each_threads_part_in_a_region_reaches_the_trace_the_table_and_the_chart) {
    write_variant("openmp_mine.c", SLEEPING_THREADS);
    expect_status(PROFILE("spec.json", "--set", "threads=2"), 0);
    assert_true(seconds_of("region", NULL, "thread 1") >= 0.03);
    assert_true(seconds_of("region", NULL, "thread 0") >= 0.001);

    outcome report = SPEEDLAB("report", "out");
    expect_status(report, 0);
    expect_contains(report.out, "out/trace.json");
    expect_contains(read_text("out/tables/kernels.md"), "parallel region 1");
    expect_contains(read_text("out/charts/timeline-openmp-mine.csv"), "thread 1");
    expect_lacks(report.err, "could not draw");
    double longest = 0;
    int tracks = 0;
    SL_EACH (event, sl_get(keep_json(cJSON_Parse(read_text("out/trace.json"))), "traceEvents")) {
        tracks += sl_in_list(sl_or(sl_text(sl_get(event, "args"), "name"), ""), "thread 0,thread 1");
        if (sl_same(sl_text(event, "ph"), "X") && sl_same(sl_text(event, "cat"), "region"))
            longest = fmax(longest, sl_number(event, "dur"));
    }
    assert_int_equal(tracks, 2);
    assert_true(longest >= 30000); // microseconds
}

TEST(counts_are_for_one_call) {
    write_variant("serial_mine.c", FRESH_PAGES);
    expect_status(PROFILE("spec.json"), 0);
    assert_in_range(cell_number(only_result(), "page_faults"), 500, 700);
}

TEST(each_rank_has_its_calls_into_mpi) {
    need_backend("mpi");
    expect_status(
        PROFILE("heat", "--only", "mpi/naive", "--set", "sizes=16", "--set", "steps=3", "--set", "ranks=2"),
        0);
    SL_FOR_STRING (rank, SL_STRINGS("rank 0", "rank 1")) {
        assert_true(seconds_of("call", rank, "thread 0") > 0);
        assert_true(seconds_of("communication", rank, "thread 0") > 0);
    }
    SL_EACH (kernel, sl_get(stored_profile(), "kernels"))
        if (sl_same(sl_text(kernel, "name"), "MPI_Waitall") && sl_number(kernel, "count") == 2 * 3)
            return;
    fail_msg("the two ranks' three exchanges are not in %s", read_text("out/cases.jsonl"));
}

TEST(opencl_has_its_kernels_by_name_between_its_copies) {
    need_backend("opencl");
    outcome result = PROFILE("matadd", "--only", "opencl", "--set", "sizes=64");
    expect_status(result, 0);
    expect_contains(result.out, "add");
    expect_contains(result.err, "the opencl back end has a timeline but no counters");
    assert_true(seconds_of("upload", NULL, "stream 1") > 0 && seconds_of("download", NULL, "stream 1") > 0);
    assert_true(seconds_of("kernel", NULL, "stream 1") > 0);
}

TEST(a_program_has_counters_and_a_timeline_whatever_starts_it) {
    write_text("both.c",
               keep_text(sl_format(INCLUDES "int main(void) {\n%s%s}\n", SLEEPING_THREADS, FRESH_PAGES)));
    write_text("spec.json", "{\"build\": \"cc -fopenmp both.c -o both\", \"command\": \"./both && ./both\"}");
    expect_status(PROFILE("spec.json"), 0);
    assert_in_range(cell_number(only_result(), "page_faults"), 1000, 5000);
    assert_true(seconds_of("region", NULL, "thread 1") >= 0.06);
}

TEST(waits_for_named_sections_and_locks_are_seen_and_tasks_count_as_work) {
    // Thread 0 keeps away from its tasks, so thread 1 runs one at the barrier and one after the region.
    write_text("waits.c", INCLUDES "#define AWAIT(n) while (step < n) usleep(100)\n"
                                   "static _Atomic int step;\n"
                                   "static void hold(void) { step++; usleep(20000); }\n"
                                   "int main(void) {\n"
                                   "    omp_lock_t lock;\n"
                                   "    omp_init_lock(&lock);\n"
                                   "#pragma omp parallel num_threads(2)\n"
                                   "    if (omp_get_thread_num()) {\n"
                                   "        AWAIT(1);\n"
                                   "        omp_set_lock(&lock);\n"
                                   "#pragma omp critical(named)\n"
                                   "        omp_unset_lock(&lock);\n"
                                   "#pragma omp barrier\n"
                                   "    } else {\n"
                                   "        omp_set_lock(&lock);\n"
                                   "#pragma omp critical(named)\n"
                                   "        { step++; omp_unset_lock(&lock); }\n"
                                   "#pragma omp taskloop num_tasks(1) nogroup\n"
                                   "        for (int i = 0; i < 2; i++) hold();\n"
                                   "        AWAIT(3);\n"
                                   "#pragma omp barrier\n"
                                   "#pragma omp task\n"
                                   "        hold();\n"
                                   "        AWAIT(4);\n"
                                   "    }\n"
                                   "    return step != 4;\n}\n");
    write_text("spec.json", "{\"build\": \"cc -fopenmp waits.c -o waits\", \"command\": \"./waits\"}");
    expect_status(PROFILE("spec.json"), 0);
    assert_true(seconds_of("region", NULL, "thread 1") - seconds_of("wait", NULL, "thread 1") >= 0.06);
    SL_EACH (kernel, sl_get(stored_profile(), "kernels"))
        if (sl_same(sl_text(kernel, "name"), "critical section") && sl_number(kernel, "count") == 4)
            return;
    fail_msg("the two threads' two locks are not in %s", read_text("out/cases.jsonl"));
}

TEST(a_programs_processes_are_named_by_rank) {
    expect_status(
        PROFILE("--command",
                "for r in 0 1; do OMPI_COMM_WORLD_RANK=$r timeout 0.1 seq inf & done >/dev/null; wait"),
        0);
    assert_true(seconds_of("running", "rank 0", NULL) > 0 && seconds_of("running", "rank 1", NULL) > 0);
}

TEST(a_program_that_fails_under_the_tracers_keeps_the_rest) {
    outcome result = PROFILE("--command", "test -z \"$SPEEDLAB_EVENT_LOG\" && seq 3000000 >/dev/null");
    expect_status(result, 0);
    expect_contains(
        result.err,
        "has no regions or kernels in its timeline, as under the tracers it exited with status 1");
    assert_true(cell_number(only_result(), "page_faults") > 0);
    assert_true(seconds_of("running", NULL, NULL) > 0);
}

TEST(a_pass_that_crashes_costs_no_time_and_a_wrong_case_gets_none) {
    write_variant("serial_mine.c", "    if (getenv(\"SPEEDLAB_PROFILING\")) abort();\n");
    write_text("serial_mine.c",
               sl_join(test_pool(), "#include <stdlib.h>", "\n", read_text("serial_mine.c")));
    outcome result = PROFILE("spec.json");
    expect_status(result, 0);
    expect_contains(result.err, "has no profile");
    assert_true(cell_number(only_result(), "compute_s") > 0);

    write_variant("serial_mine.c", "    if (call) return;\n");
    expect_status(PROFILE("spec.json"), 1);
    expect_lacks(read_text("out/cases.jsonl"), "\"profile\"");
}

// As a container does, for this process and all that it starts.
static bool forbid_perf_event_open(void) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){SL_LENGTH(rules), rules}) == 0;
}

TEST(where_counters_are_forbidden_the_rest_works_and_one_line_says_what_to_do) {
    enum { CANNOT_FORBID = 77 };
    write_variant("serial_mine.c", FRESH_PAGES);
    const char *const *words =
        WORDS(speedlab_path(), "profile", "spec.json", "--set", "sizes=100,200", BRIEFLY, "--no-report");
    pid_t child = fork();
    if (child == 0 && freopen("printed", "w", stdout) && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0 &&
        forbid_perf_event_open())
        execv(words[0], (char *const *)words);
    if (child == 0)
        _exit(CANNOT_FORBID);
    int status = -1;
    waitpid(child, &status, 0);
    if (WEXITSTATUS(status) == CANNOT_FORBID)
        skip();
    assert_int_equal(status, 0);
    const char *printed = read_text("printed");
    assert_int_equal(count_in(printed, "no CPU counters"), 1);
    assert_int_equal(
        count_in(printed, "--cap-add PERFMON") + count_in(printed, "an administrator can set it to 2"), 1);
    const cJSON *row = ROW(read_csv("out/results.csv"), "size", "200");
    assert_in_range(cell_number(row, "page_faults"), 500, 700);
    assert_true(isnan(cell_number(row, "cycles")));
    assert_true(seconds_of("call", NULL, NULL) > 0);
}

TEST(a_users_parameter_keeps_a_counters_name_and_their_text_stays_text) {
    write_text(
        "spec.json",
        "{\"command\": {\"a \\\"quoted\\\" \\\\ `name`\": \"seq {cycles}\", \"other\": \"seq {cycles}\"}, "
        "\"params\": {\"cycles\": 2000000}}");
    expect_status(SPEEDLAB("profile", "spec.json", BRIEFLY), 0);
    const cJSON *row = ROW(read_csv("out/results.csv"), "variant", "other", "cycles", "2000000");
    assert_non_null(sl_get(row, "speedlab_cycles"));
    const cJSON *first = sl_first(sl_get(keep_json(cJSON_Parse(read_text("out/trace.json"))), "traceEvents"));
    expect_contains(sl_text(sl_get(first, "args"), "name"), "a \"quoted\" \\ `name`");
}

static void add_span(cJSON *timeline, const char *kind, const char *lane, double start, double seconds) {
    cJSON_AddItemToArray(
        timeline, cJSON_Parse(keep_text(sl_format(
                      "{\"kind\": \"%s\", \"name\": \"k\", \"lane\": \"%s\", \"start\": %g, \"seconds\": %g}",
                      kind, lane, start, seconds))));
}

// Reports a real profile with this timeline in place of its own.
static void report_with(cJSON *timeline) {
    expect_status(PROFILE("sumsq", "--only", "serial", "--set", "sizes=100"), 0);
    cJSON *line = keep_json(cJSON_Parse(sl_split_at(test_pool(), read_text("out/cases.jsonl"), "\n").at[1]));
    sl_set(sl_get(line, "profile"), "timeline", timeline);
    write_text("out/cases.jsonl",
               keep_text(sl_format("%s%s\n", read_text("out/cases.jsonl"), keep_text(sl_json_line(line)))));
    expect_status(SPEEDLAB("report", "out"), 0);
}

TEST(a_crowd_of_short_waits_covers_only_its_share_of_the_chart) {
    cJSON *timeline = cJSON_CreateArray();
    add_span(timeline, "region", "thread 0", 0, 1);
    for (int i = 0; i < 2000; i++)
        add_span(timeline, "wait", "thread 0", i / 2000.0, 0.1 / 2000);
    report_with(timeline);
    double covered = 0;
    SL_EACH (box, read_csv("out/charts/timeline-serial-naive.csv"))
        if (cell_number(box, "start") > 0 || cell_number(box, "end") < 1)
            covered += fmax(cell_number(box, "end") - cell_number(box, "start"), 1 / 700.0);
    expect_within(covered, 0.1, 0.01);
}

TEST(spans_that_partly_overlap_get_tracks_of_their_own) {
    const double spans[][2] = {{0, 4}, {1, 1}, {3, 2}, {5, 1}};
    cJSON *timeline = cJSON_CreateArray();
    for (size_t i = 0; i < SL_LENGTH(spans); i++)
        add_span(timeline, "kernel", "stream 1", spans[i][0], spans[i][1]);
    report_with(timeline);
    const char *tracks = "";
    SL_EACH (event, sl_get(keep_json(cJSON_Parse(read_text("out/trace.json"))), "traceEvents"))
        if (sl_same(sl_text(event, "ph"), "X"))
            sl_extend(test_pool(), &tracks, " ", "%g", fmod(sl_number(event, "tid"), 10));
    assert_string_equal(tracks, "0 0 1 0");
}

TEST(bad_input_is_refused) {
    outcome result = SPEEDLAB("profile");
    expect_status(result, 2);
    expect_contains(result.err, "profile needs a spec or an algorithm");
    expect_status(PROFILE("sumsq", "--only", "serial", "--set", "sizes=100"), 0);
    write_text("out/cases.jsonl",
               sl_join(test_pool(), read_text("out/cases.jsonl"), "",
                       "{\"status\":\"ok\",\"round\":1,\"profile\":{\"timeline\":[{\"kind\":\"x\"}]}}\n"));
    result = SPEEDLAB("report", "out");
    expect_status(result, 2);
    expect_contains(result.err, "\"profile\" must be a profile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(only_a_profile_has_the_counters_columns_and_its_pass_adds_no_sample),
        IN_SCRATCH(each_threads_part_in_a_region_reaches_the_trace_the_table_and_the_chart),
        IN_SCRATCH(counts_are_for_one_call),
        IN_SCRATCH(each_rank_has_its_calls_into_mpi),
        IN_SCRATCH(opencl_has_its_kernels_by_name_between_its_copies),
        IN_SCRATCH(a_program_has_counters_and_a_timeline_whatever_starts_it),
        IN_SCRATCH(waits_for_named_sections_and_locks_are_seen_and_tasks_count_as_work),
        IN_SCRATCH(a_programs_processes_are_named_by_rank),
        IN_SCRATCH(a_program_that_fails_under_the_tracers_keeps_the_rest),
        IN_SCRATCH(a_pass_that_crashes_costs_no_time_and_a_wrong_case_gets_none),
        IN_SCRATCH(where_counters_are_forbidden_the_rest_works_and_one_line_says_what_to_do),
        IN_SCRATCH(a_users_parameter_keeps_a_counters_name_and_their_text_stays_text),
        IN_SCRATCH(a_crowd_of_short_waits_covers_only_its_share_of_the_chart),
        IN_SCRATCH(spans_that_partly_overlap_get_tracks_of_their_own),
        IN_SCRATCH(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
