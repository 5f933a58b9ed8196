// Nothing is lost to a signal or a full disk, and --resume runs only the rest. SPEEDLAB_KILLS=100 tries
// harder.
#include "support/made_up.h"

#include "record/run.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN "run", "a.json", "--out", "out", "--no-report"

static void write_spec(const char *backends, const char *more) {
    write_text("a.json",
               keep_text(sl_format("{\"algorithm\": \"faulty\", \"backends\": \"%s\", \"sizes\": \"1:4\", "
                                   "\"ranks\": 2, \"rounds\": 3, %s}",
                                   backends, more)));
}

// Its whole lines.
static const char *journal(void) {
    char *text = keep_text(sl_copy(sl_exists("out/cases.jsonl") ? read_text("out/cases.jsonl") : ""));
    char *end = strrchr(text, '\n');
    *(end ? end + 1 : text) = '\0';
    return text;
}

static int count_lines(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void await_lines(int count) {
    for (double deadline = sl_now() + 120; count_lines(journal()) < count; usleep(2000))
        assert_true(sl_now() < deadline);
}

// This process adopts whatever the driver leaves behind, so it has children for as long as any of that lives.
static void expect_no_survivors(void) {
    for (double deadline = sl_now() + 30; waitpid(-1, NULL, WNOHANG) >= 0; usleep(1000))
        assert_true(sl_now() < deadline);
}

static void expect_resumable(int cases) {
    const char *kept = journal();
    if (sl_exists("out/run.json"))
        expect_status(PROGRAM("env", "PATH=", speedlab_path(), "report", "out"), 0);
    expect_status(SPEEDLAB(RUN, "--resume"), 0);
    assert_true(sl_starts_with(journal(), kept));
    assert_int_equal(count_lines(journal()), 3 * cases);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok", "rounds", "3"), cases);
    expect_lacks(read_text("out/run.json"), "--resume");
    sl_remove_tree("out");
}

// Some kills come before the first line, in planning or while the record is begun; the rest soon after a
// line.
static void kill_at_random(int kills, int cases) {
    static const int signals[] = {SIGKILL, SIGINT, SIGKILL, SIGTERM};
    for (int trial = 0; trial < kills; trial++) {
        int lines = (int)fmax(0, (3 * cases + 5) * sl_random(1, 100, (uint64_t)trial) - 4),
            number = signals[trial % 4];
        pid_t driver = start_program(WORDS(speedlab_path(), RUN));
        await_lines(lines);
        usleep((useconds_t)(pow(sl_random(1, 101, (uint64_t)trial), 3) * (lines ? 20e3 : 300e3)));
        kill(driver, number);
        outcome result = finish_program(driver);
        // It may have finished already, or not have begun to listen.
        if (result.status != 0 && result.status != 128 + number)
            expect_status(result, 130);
        expect_no_survivors();
        expect_resumable(cases);
    }
}

static int kills(int usual) {
    const char *asked = getenv("SPEEDLAB_KILLS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}

TEST(a_run_survives_a_signal_at_any_moment) {
    write_spec("serial/broken", "\"iterations\": 6, \"params\": {\"microseconds\": 100}");
    kill_at_random(kills(4), 4);
}

TEST(a_run_on_ranks_survives_a_signal_at_any_moment) {
    need_backend("mpi");
    write_spec("mpi/broken", "\"iterations\": 3, \"warmup\": 0");
    kill_at_random((kills(1) + 4) / 5, 4);
}

// Each run leaves a child in a session of its own for a moment, which a signal to a group would miss.
TEST(a_run_of_programs_survives_a_signal_at_any_moment) {
    write_text("a.json", "{\"build\": \"echo {size} >{build}/size\", \"prepare\": \"true\", "
                         "\"command\": \"setsid cat {build}/size & wait\", \"metrics\": {\"n\": \"(.)\"}, "
                         "\"sizes\": \"1:4\", \"rounds\": 3, \"iterations\": 6, \"warmup\": 0}");
    kill_at_random(kills(4), 4);
}

TEST(no_hung_program_outlives_the_driver) {
    write_text("a.json", "{\"command\": \"setsid sleep 99 & touch hung; wait\"}");
    for (int outright = 0; outright < 2; outright++) {
        pid_t driver = start_program(WORDS(speedlab_path(), RUN));
        for (double deadline = sl_now() + 120; unlink("hung") != 0; usleep(2000))
            assert_true(sl_now() < deadline);
        kill(driver, outright ? SIGKILL : SIGTERM);
        finish_program(driver);
        expect_no_survivors();
    }
}

static void expect_hung_worker_to_go(const char *backend, int number) {
    write_spec(backend, "\"iterations\": 3, \"params\": {\"fault\": [\"none\", \"hang\"]}");
    pid_t driver = start_program(WORDS(speedlab_path(), RUN));
    await_lines(1);
    usleep(100000);
    kill(driver, number);
    outcome result = finish_program(driver);
    expect_no_survivors();
    if (number != SIGKILL) {
        expect_status(result, 130);
        expect_contains(result.err, "--resume");
        assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 1);
    }
    sl_remove_tree("out");
}

TEST(no_hung_worker_outlives_the_driver) {
    expect_hung_worker_to_go("serial/broken", SIGKILL);
    expect_hung_worker_to_go("serial/broken", SIGINT);
}

TEST(no_hung_rank_outlives_the_driver) {
    need_backend("mpi");
    expect_hung_worker_to_go("mpi/broken", SIGKILL);
    expect_hung_worker_to_go("mpi/broken", SIGTERM);
}

TEST(a_run_survives_a_full_disk_at_any_moment) {
    write_spec("serial/naive", "\"iterations\": 150, \"params\": {\"microseconds\": 0}");
    // These stop run.json, cases.jsonl and samples.csv in turn.
    for (const char *const *limit = WORDS("--fsize=2000", "--fsize=13000", "--fsize=30000"); *limit;
         limit++) {
        outcome result = PROGRAM("prlimit", *limit, speedlab_path(), RUN);
        expect_status(result, 1);
        expect_contains(result.err, "cannot write out/");
        expect_resumable(4);
    }
}

// As the linker does it: a new file in the place of the old.
static void copy_from_build(const char *relative) {
    expect_status(PROGRAM("cp", "--remove-destination", keep_text(sl_own_path(relative)), relative), 0);
}

TEST(a_new_build_stops_the_run_and_keeps_what_it_has) {
    for (const char *const *folder = WORDS("bin", "libexec", "lib"); *folder; folder++)
        expect_status(PROGRAM("cp", "-rs", keep_text(sl_own_path(*folder)), "."), 0);
    copy_from_build("bin/speedlab");
    write_text("a.json", "{\"algorithm\": \"faulty\", \"backends\": \"serial/naive\", \"rounds\": 1000}");
    pid_t driver = start_program(WORDS("bin/speedlab", RUN));
    await_lines(1);
    copy_from_build("bin/speedlab");
    await_lines(count_lines(journal()) + 2);
    write_text("lib/speedlab/libspeedlab-new.so", "");
    outcome result = finish_program(driver);
    expect_status(result, 1);
    expect_contains(result.err, "built again during the run");
    assert_int_equal(cell_number(ROW(read_csv("out/results.csv"), "status", "ok"), "rounds"),
                     count_lines(journal()));
}

TEST(resume_takes_added_cases_and_tries_again_what_was_not_ok) {
    write_text("a.json", "{\"algorithm\": \"faulty\", \"backends\": \"serial/broken\", \"sizes\": 1, "
                         "\"iterations\": 1, \"warmup\": 0,"
                         "\"cases\": [{}, {\"params\": {\"microseconds\": 6e5}, \"timeout\": 0.01}]}");
    expect_status(SPEEDLAB(RUN), 1);
    const char *kept = sl_text(ROW(read_csv("out/results.csv"), "status", "ok"), "compute_s");
    expect_status(SPEEDLAB(RUN, "--resume", "--set", "timeout=60", "--set",
                           "backends=serial/broken,serial/naive", "--set", "seed=1", "--set", "rounds=auto"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    assert_int_equal(COUNT_ROWS(rows, "status", "ok"), 4);
    ROW(rows, "variant", "broken", "compute_s", kept);
    assert_int_equal(count_lines(journal()), 5);
}

TEST(resume_keeps_the_rounds_of_a_case_that_no_longer_fits) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // its shadow memory does not fit under the limit
#endif
    write_text("a.json", "{\"algorithm\": \"faulty\", \"backends\": \"serial/naive\", \"sizes\": 4e6, "
                         "\"iterations\": 2, \"warmup\": 0}");
    expect_status(SPEEDLAB(RUN), 0);
    const char *first = keep_text(sl_format("%.*s\n", (int)strcspn(journal(), "\n"), journal()));
    write_text("out/cases.jsonl", first);
    outcome result = PROGRAM("prlimit", "--as=60000000", speedlab_path(), RUN, "--resume");
    expect_status(result, 0);
    expect_contains(result.err, "rounds still to run");
    assert_string_equal(journal(), first);
}

static void expect_refusal(outcome result, const char *cause, const char *kept) {
    expect_status(result, 2);
    expect_contains(result.err, cause);
    expect_contains(result.err, "leave out --resume");
    assert_string_equal(journal(), kept);
}

// Makes the stored run look as if it came from elsewhere.
static outcome resume_after_edit(const char *object, const char *key, const char *json) {
    const char *text = read_text("out/run.json");
    cJSON *head = keep_json(cJSON_Parse(text));
    sl_set(sl_get(head, object), key, cJSON_Parse(json));
    write_text("out/run.json", keep_text(sl_json_line(head)));
    outcome result = SPEEDLAB(RUN, "--resume");
    write_text("out/run.json", text);
    return result;
}

TEST(resume_refuses_to_mix_builds_machines_or_settings) {
    write_spec("serial/naive", "\"iterations\": 3");
    expect_status(SPEEDLAB(RUN), 0);
    const char *kept = journal();
    for (const char *const *setting =
             WORDS("iterations=4", "warmup=1", "rounds=2", "seed=2", "cache=cold", "cold=true");
         *setting; setting++)
        expect_refusal(SPEEDLAB(RUN, "--resume", "--set", *setting), "other measuring settings", kept);
    expect_refusal(PROGRAM("env", "OMP_PLACES=sockets", speedlab_path(), RUN, "--resume"), "OMP_PLACES",
                   kept);
    expect_refusal(resume_after_edit("algorithm", "build", "\"0\""), "another build", kept);
    expect_refusal(resume_after_edit("machine", "cpu", "\"Z80\""), "Z80", kept);
    expect_status(resume_after_edit("machine", "kernel", "\"2.6\""), 0);
    expect_status(resume_after_edit("machine", "usable_cores", "4096"), 0);
}

TEST(resume_refuses_other_cores_where_threads_depend_on_them) {
    write_text(
        "a.json",
        "{\"algorithm\": \"matadd\", \"backends\": \"openmp/naive\", \"sizes\": 2, \"iterations\": 1}");
    expect_status(SPEEDLAB(RUN), 0);
    expect_refusal(resume_after_edit("machine", "usable_cores", "0.5"), "usable_cores", journal());
}

// Whether a run of two ranks on a GPU may go on, once `edit` has been merged into its plan.
static bool may_resume_with(const char *edit, sl_error *error) {
    cJSON *plan = json_of("{'hosts': {'count': 2, 'first_slots': 1}, 'backends': {'cuda': {'devices': "
                          "[{'name': 'H100'}]}}, 'cases': [{'id': 'a', 'case': {'backend': 'mpi', 'variant': "
                          "'a', 'ranks': 2}}]}");
    const sl_run *stored = sl_run_new(made_up_plan(plan), ".");
    sl_merge(plan, json_of(edit));
    return sl_resumed_run(stored, made_up_plan(plan), error) != NULL;
}

TEST(resume_refuses_another_gpu_or_another_spread_of_ranks) {
    static const char *const refused[][2] = {
        {"{'backends': {'cuda': {'devices': [{'name': 'T4'}]}}}",
         "another GPU (name was H100, and is now T4)"},
        {"{'hosts': {'count': 1, 'first_slots': 2}}", "another number of hosts"},
        {"{'hosts': {'count': 2, 'first_slots': 2}}", "another allocation"},
    };
    sl_error error;
    assert_true(may_resume_with("{}", &error));
    assert_true(may_resume_with(
        "{'hosts': {'count': 1}, 'cases': [{'id': 'b', 'case': {'backend': 'serial', 'variant': 'a'}}]}",
        &error));
    for (size_t i = 0; i < SL_LENGTH(refused); i++) {
        assert_false(may_resume_with(refused[i][0], &error));
        expect_contains(error.text, refused[i][1]);
    }
}

TEST(resume_notices_a_changed_input_but_not_a_moved_one) {
    write_text("here/a.json", "{\"algorithm\": \"valley\", \"inputs\": \"data\", \"iterations\": 1}");
    write_text("here/data", "one");
    expect_status(SPEEDLAB("run", "here/a.json", "--out", "out", "--no-report"), 0);
    assert_int_equal(rename("here", "there"), 0);
    expect_status(SPEEDLAB("run", "there/a.json", "--out", "out", "--no-report", "--resume"), 0);
    assert_int_equal(count_lines(journal()), 1);
    write_text("there/data", "two");
    expect_refusal(SPEEDLAB("run", "there/a.json", "--out", "out", "--no-report", "--resume"),
                   "data has changed", journal());
}

int main(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_run_survives_a_signal_at_any_moment),
        IN_SCRATCH(a_run_on_ranks_survives_a_signal_at_any_moment),
        IN_SCRATCH(a_run_of_programs_survives_a_signal_at_any_moment),
        IN_SCRATCH(no_hung_program_outlives_the_driver),
        IN_SCRATCH(no_hung_worker_outlives_the_driver),
        IN_SCRATCH(no_hung_rank_outlives_the_driver),
        IN_SCRATCH(a_run_survives_a_full_disk_at_any_moment),
        IN_SCRATCH(a_new_build_stops_the_run_and_keeps_what_it_has),
        IN_SCRATCH(resume_takes_added_cases_and_tries_again_what_was_not_ok),
        IN_SCRATCH(resume_keeps_the_rounds_of_a_case_that_no_longer_fits),
        IN_SCRATCH(resume_refuses_to_mix_builds_machines_or_settings),
        IN_SCRATCH(resume_refuses_other_cores_where_threads_depend_on_them),
        IN_SCRATCH(resume_refuses_another_gpu_or_another_spread_of_ranks),
        IN_SCRATCH(resume_notices_a_changed_input_but_not_a_moved_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
