// `revisions`, `compare --revisions` and `bisect`, on made-up histories whose times come from the fake clock.
#include "support/reports.h"

#include <stdlib.h>
#include <string.h>

static const char *shell(const char *script) {
    outcome result = PROGRAM("sh", "-ec", script);
    expect_status(result, 0);
    return keep_text(sl_trimmed(result.out, strlen(result.out)));
}

static const char *commit(const char *subject) {
    return shell(keep_text(sl_format(
        "git add src bench/*.c; git commit -q --allow-empty -m '%s'; git rev-parse HEAD", subject)));
}

// A call then takes this many seconds.
static const char *commit_time(const char *seconds) {
    write_text("src/time.h", keep_text(sl_format("#define SECONDS %s\n", seconds)));
    return commit(keep_text(sl_format("Take %s", seconds)));
}

// The spec is in a subfolder, reaches out of it, and is never committed.
static void start_repository(void) {
    need_program("git");
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
    shell("git init -q; git symbolic-ref HEAD refs/heads/main; git config user.name A; git config user.email "
          "a@b");
    write_text("bench/serial_mine.c", "#include \"speedlab.h\"\n#include \"../src/time.h\"\n"
                                      "void fake_clock_advance(double) __attribute__((weak));\n"
                                      "static void run(sl_call *call) {\n"
                                      "    fake_clock_advance(SECONDS);\n"
                                      "    *(sl_real *)call->data[0] = 1;\n"
                                      "}\nSL_VARIANT(.run = run);\n");
    write_text("bench/b.json",
               "{\"algorithm\": \"scripted\", \"sources\": \"serial_mine.c\", \"energy\": false}");
}

static const char *state_of_git(void) {
    return shell("find .git src bench -type f -exec cksum {} + | sort");
}

static const char *last_line(outcome result) {
    expect_status(result, 0);
    const char *text = keep_text(sl_trimmed(result.out, strlen(result.out)));
    return strrchr(text, '\n') + 1;
}

static double seconds_at(const char *folder, const char *revision) {
    return cell_number(ROW(read_csv(keep_text(sl_path_from(folder, "results.csv"))), "revision", revision),
                       "compute_s");
}

#define RUN(...)                                                                                             \
    ON_FAKE_CLOCK("run", "bench/b.json", "--no-report", "--set", "rounds=1", "-o", "out", __VA_ARGS__)

TEST(a_range_has_its_steps_marked_and_a_broken_commit_costs_its_own_row) {
    start_repository();
    commit_time("1");
    shell("git tag -a v1 -m one");
    const char *broken = commit_time("oops"), *slow = commit_time("1.5"), *head = commit_time("1.52");
    write_text("src/time.h", "#define SECONDS 0.5\n");
    const char *before = state_of_git();
    outcome result = ON_FAKE_CLOCK("run", "bench/b.json", "--set", "revisions=v1..main,.", "-o", "out");
    expect_status(result, 1);
    assert_string_equal(state_of_git(), before);
    const cJSON *rows = read_csv("out/results.csv");
    assert_int_equal(cJSON_GetArraySize(rows), 6);
    ROW(rows, "variant", "naive", "revision", "");
    ROW(rows, "revision", "v1", "compute_s", "1");
    ROW(rows, "revision", "main", "compute_s", "1.52");
    ROW(rows, "revision", ".", "compute_s", "0.5");
    const cJSON *failed = ROW(rows, "status", "failed");
    assert_true(sl_starts_with(broken, sl_text(failed, "revision")));
    expect_contains(sl_text(failed, "reason"), "does not compile: bench/../src/time.h");
    expect_contains(result.out,
                    keep_text(sl_format("gets slower at %.7s (Take 1.5): +50.0%% since v1", slow)));
    expect_contains(result.out, "gets faster at the work tree");
    expect_lacks(result.out, "at main");
    expect_contains(read_text("out/charts/history.gp"), "set label \"+50.0%\" at 3, 1.5");
    const cJSON *plan = keep_json(cJSON_Parse(read_text("out/run.json")));
    assert_string_equal(sl_text(sl_get(plan, "git"), "commit"), head);
    assert_true(cJSON_IsFalse(sl_get(sl_get(plan, "git"), "clean")));
    ROW(sl_get(plan, "revisions"), "name", "main", "commit", head);
}

TEST(every_run_records_its_commit_and_resumes_only_the_same_revisions) {
    start_repository();
    const char *head = commit_time("1");
    expect_status(RUN("--only", "naive"), 0);
    const cJSON *git = sl_get(keep_json(cJSON_Parse(read_text("out/run.json"))), "git");
    assert_string_equal(sl_text(git, "commit"), head);
    assert_true(cJSON_IsTrue(sl_get(git, "clean")));
    expect_status(RUN("--set", "revisions=HEAD"), 0);
    expect_status(RUN("--set", "revisions=HEAD", "--resume"), 0);
    commit_time("2");
    outcome result = RUN("--set", "revisions=HEAD", "--resume");
    expect_status(result, 2);
    expect_contains(result.err, "another revision");
}

TEST(what_git_does_not_know_is_refused_before_anything_runs) {
    start_repository();
    commit_time("1");
    commit_time("2");
    static const char *const trials[][2] = {{"revisions=HEAD,mian", "did you mean \"main\""},
                                            {"revisions=--all", "unknown revision"},
                                            {"revisions=HEAD:src", "unknown revision"},
                                            {"revisions=main..HEAD~1", "give the older one first"}};
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        outcome result = RUN("--set", trials[i][0]);
        expect_status(result, 2);
        expect_contains(result.err, trials[i][1]);
    }
    expect_status(SPEEDLAB("bisect", "bench/b.json", "nothing", "HEAD"), 2);
    expect_status(SPEEDLAB("bisect", "bench/b.json", "main", "HEAD"), 2);
    expect_status(SPEEDLAB("compare", "bench/b.json", "--revisions", "main"), 2);
    expect_contains(SPEEDLAB("run", "scripted", "--set", "revisions=HEAD").err, "for your own code");
    shell("git clone -q --depth 1 \"file://$PWD\" shallow; cp bench/b.json shallow/bench; mv .git away");
    expect_contains(SPEEDLAB("bisect", "shallow/bench/b.json", "HEAD~1", "HEAD").err,
                    "this clone is shallow");
    setenv("GIT_CEILING_DIRECTORIES", sl_absolute_path(test_pool(), ".."), 1);
    outcome result = RUN("--set", "revisions=HEAD");
    expect_status(result, 2);
    expect_contains(result.err, "is not in a git repository");
    assert_false(sl_exists("out") || sl_exists("reports"));
}

TEST(copies_have_submodules_and_the_overlay_also_from_a_worktree) {
    start_repository();
    shell(
        "git init -q lib; cd lib; git config user.name A; git config user.email a@b;"
        "for s in 2 3; do echo \"#define SECONDS $s\" >time.h; git add .; git commit -qm $s; done; cd ..;"
        "git -c protocol.file.allow=always submodule -q add \"$PWD/lib\" src; git -C src checkout -q HEAD~1;"
        "git add src; git commit -qm two; git -C src checkout -q -; git commit -qam three");
    outcome result = RUN("--set", "revisions=HEAD~1,HEAD");
    expect_status(result, 2);
    expect_contains(result.err, "name it in \"overlay\"");
    shell("git worktree add -q other; cp -R bench other");
    expect_status(ON_FAKE_CLOCK("run", "other/bench/b.json", "--no-report", "-o", "out", "--set", "rounds=1",
                                "--set", "revisions=HEAD~1,HEAD", "--set", "overlay=serial_mine.c"),
                  0);
    expect_within(seconds_at("out", "HEAD~1"), 2, 1e-6);
    expect_within(seconds_at("out", "HEAD"), 3, 1e-6);
}

TEST(compare_takes_two_revisions) {
    start_repository();
    commit_time("1");
    shell("git checkout -qb topic");
    const char *head = commit_time("1.25");
    shell("git checkout -q main");
    commit_time("1.24");
    expect_status(
        ON_FAKE_CLOCK("compare", "bench/b.json", "--revisions", "main,topic", "--strict", "--no-report"), 0);
    expect_status(ON_FAKE_CLOCK("compare", "bench/b.json", "--revisions", "main...topic", "--strict"), 1);
    const char *markdown = read_text("reports/compare/tables/changes.md");
    expect_contains(markdown, keep_text(sl_format("new is topic (%.10s)", head)));
    expect_contains(markdown, "| +25.0% (+25.0% to +25.0%) | **slower** |");
    write_text("src/time.h", "broken");
    outcome result = ON_FAKE_CLOCK("compare", "bench/b.json", "--revisions", "HEAD,.", "--no-report");
    expect_status(result, 1);
    expect_contains(result.out, "no longer ok");
}

#define BISECT(...) ON_FAKE_CLOCK("bisect", "bench/b.json", "--set", "rounds=6", __VA_ARGS__)

TEST(bisect_skips_what_does_not_build_and_follows_a_merge) {
    start_repository();
    const char *good = commit_time("1");
    const char *fast = commit_time("1.01");
    const char *broken = commit_time("oops");
    commit_time("1.02");
    shell("git checkout -qb topic");
    const char *slow = commit_time("1.2");
    commit_time("1.21");
    shell("git checkout -q main; git merge -q --no-ff -m merge topic");
    const char *before = state_of_git();
    outcome result = BISECT(good, "main");
    expect_contains(last_line(result), slow);
    expect_contains(result.err, keep_text(sl_format("%.7s (Take oops): skipped", broken)));
    assert_string_equal(state_of_git(), before);
    assert_string_equal(last_line(BISECT(good, fast)), "There is no slowdown of over 10%.");
    result = BISECT(good, broken);
    expect_status(result, 1);
    expect_contains(result.err, "needs a time at both ends");

    shell(keep_text(sl_format("git checkout -q %s", broken)));
    slow = commit_time("2");
    result = BISECT(fast, "HEAD");
    expect_contains(last_line(result), slow);
    expect_contains(result.out, keep_text(sl_format("The cause may also be %.7s", broken)));
}

TEST(a_program_is_built_and_run_in_each_copy) {
    start_repository();
    write_text("Makefile",
               "program: src/time.h\n\tsed -n 's/.define SECONDS \\([0-9.]*\\)$$/echo took \\1 ms/p' $< >$@\n"
               "\ttest -s $@\n\tgit describe >version\n");
    shell("git add Makefile");
    commit_time("1");
    shell("git tag -a v1 -m one");
    commit_time("oops");
    commit_time("1");
    const char *slow = commit_time("1.2");
    commit_time("1.2");
    shell("mkdir .away; mv .git Makefile src .away; mv .away code");
    write_text(
        "p.json",
        "{\"folder\": \"code\", \"build\": \"make\", \"command\": \"cat program version\", \"check\": "
        "{\"match\": \"v1\"},"
        "\"metrics\": {\"compute_s\": {\"match\": \"took (\\\\S+)\", \"unit\": \"ms\"}}, \"iterations\": 1}");
    expect_status(SPEEDLAB("run", "p.json", "--set", "revisions=v1..", "--no-report"), 1);
    expect_within(seconds_at("reports/p", "v1"), 1e-3, 1e-9);
    expect_within(seconds_at("reports/p", "HEAD"), 1.2e-3, 1e-9);
    expect_contains(sl_text(ROW(read_csv("reports/p/results.csv"), "status", "failed"), "reason"),
                    "the build");
    expect_contains(
        last_line(SPEEDLAB("bisect", "p.json", "v1", "HEAD", "--set", "iterations=12", "--set", "rounds=12")),
        slow);
    assert_string_equal(shell("git -C code status --porcelain --untracked-files=all | grep -v bench || true"),
                        "");
}

// A call takes 1.3 s in the first six rounds that load this code, and then 1 s.
static const char *commit_passing_slowdown(void) {
    write_text("src/time.h",
               keep_text(sl_format("#include <stdio.h>\n#define SECONDS seconds()\n"
                                   "static double seconds(void) {\n    static long round;\n"
                                   "    FILE *file = round ? NULL : fopen(\"%s/rounds\", \"a\");\n"
                                   "    if (file) { fputc('.', file); round = ftell(file); fclose(file); }\n"
                                   "    return round <= 6 ? 1.3 : 1;\n}\n",
                                   sl_absolute_path(test_pool(), "."))));
    return commit("Unlucky");
}

TEST(bisect_goes_back_on_a_wrong_turn_and_on_a_false_alarm) {
    start_repository();
    const char *good = commit_time("1"), *unlucky = commit_passing_slowdown(), *slow = commit_time("1.3");
    commit_time("1.3");
    outcome result = BISECT(good, "HEAD");
    expect_contains(last_line(result), slow);
    assert_int_equal(occurrences(result.err, "going back"), 1);
    shell("rm rounds");
    result = BISECT(good, unlucky);
    assert_string_equal(last_line(result), "There is no slowdown of over 10%.");
    expect_contains(result.err, "going back");
}

TEST(same_as_holds_every_revision_to_the_first) {
    start_repository();
    SL_FOR_STRING (answer, SL_STRINGS("1", "1.0", "2"))
        commit_time(answer);
    write_text("p.json",
               "{\"command\": \"cat src/time.h\", \"check\": {\"same_as\": \"cat\"}, \"iterations\": 1}");
    expect_status(SPEEDLAB("run", "p.json", "--set", "revisions=HEAD~2,HEAD~1,HEAD", "--no-report"), 1);
    const cJSON *rows = read_csv("reports/p/results.csv");
    ROW(rows, "revision", "HEAD~1", "status", "ok");
    expect_contains(sl_text(ROW(rows, "revision", "HEAD", "status", "wrong"), "reason"),
                    "the first revision");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_range_has_its_steps_marked_and_a_broken_commit_costs_its_own_row),
        IN_SCRATCH(every_run_records_its_commit_and_resumes_only_the_same_revisions),
        IN_SCRATCH(what_git_does_not_know_is_refused_before_anything_runs),
        IN_SCRATCH(copies_have_submodules_and_the_overlay_also_from_a_worktree),
        IN_SCRATCH(a_program_is_built_and_run_in_each_copy),
        IN_SCRATCH(compare_takes_two_revisions),
        IN_SCRATCH(bisect_skips_what_does_not_build_and_follows_a_merge),
        IN_SCRATCH(bisect_goes_back_on_a_wrong_turn_and_on_a_false_alarm),
        IN_SCRATCH(same_as_holds_every_revision_to_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
