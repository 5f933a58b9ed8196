// Other people's files, folders, fonts and standard streams.
#include "support/support.h"

#include "modules/loading.h"
#include "report/render/render.h"
#include "system/waiting.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#define QUICK "--set", "rounds=1", "--set", "iterations=1", "--set", "warmup=0", "--out", "out"

static void write_adder(const char *path, const char *prelude, const char *statement) {
    write_text(path, keep_text(sl_format("#include \"matadd.h\"\n#include <stdlib.h>\n%s\n"
                                         "static void run(sl_call *call) {\n"
                                         "    const sl_real *a = call->data[A], *b = call->data[B];\n"
                                         "    for (int64_t i = 0; i < call->rows * call->width; i++)\n"
                                         "        ((sl_real *)call->data[C])[i] = a[i] + b[i];\n"
                                         "    %s;\n}\nSL_VARIANT(.run = run);\n",
                                         prelude, statement)));
}

static outcome in_shell(const char *script) {
    return PROGRAM("bash", "-c", script, speedlab_path());
}

TEST(a_title_that_closes_cdata_stays_text) {
    expect_lacks(sl_quoted(test_pool(), "a[b[i]]>0"), "]]>");
}

TEST(only_characters_without_a_font_are_replaced) {
    assert_string_equal(sl_with_known_glyphs(test_pool(), "5 µs 矩阵 ×", "20-7e b5\n20-7e d0-ff\n"),
                        "5 µs ?? ×");
    assert_string_equal(sl_with_known_glyphs(test_pool(), "矩阵", ""), "矩阵");
}

TEST(an_svg_keeps_characters_that_have_no_font) {
    need_program("gnuplot");
    need_program("fc-list");
    // No font has this one, which Unicode has not assigned.
    outcome result = SPEEDLAB("run", "matadd", "--only", "serial/naive", "--set", "sizes=4", "--set",
                              "title=a\U0005ABCDb", QUICK);
    expect_status(result, 0);
    expect_contains(result.err, "no font here");
    expect_contains(read_text("out/charts/table-total.svg"), "a\U0005ABCDb");
}

TEST(a_result_beyond_f32_advises_f64) {
    write_text("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n0\n0\n1e-30\n");
    write_text("x.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n1e-30\n");
    write_text("huge.mtx", "%%MatrixMarket matrix array real general\n1 1\n1e30\n");
#define APPLY(...) SPEEDLAB("apply", "spmv", "--only", "serial", "-o", "y.mtx", __VA_ARGS__)
    outcome result = APPLY("a.mtx", "x.mtx");
    expect_status(result, 0);
    expect_contains(result.err, "1 value too small for f32");
    expect_lacks(APPLY("a.mtx", "x.mtx", "--set", "precision=f64").err, "f32");
    expect_contains(read_text("y.mtx"), "e-60");
    expect_contains(APPLY("huge.mtx", "huge.mtx").err, "too large for f32");
}

TEST(a_run_whose_folder_is_replaced_writes_nothing_there) {
    write_text("s.json", "{\"command\": \"sh replace.sh\"}");
    write_text("replace.sh",
               "test -e moved || { mv out moved; mkdir out; touch out/.lock; echo theirs >out/run.json; }\n");
    outcome result = SPEEDLAB("run", "s.json", QUICK);
    expect_status(result, 1);
    expect_contains(result.err, "was deleted or moved during the run");
    assert_string_equal(read_text("out/run.json"), "theirs\n");
    assert_false(sl_exists("out/results.csv"));
}

TEST(a_long_gap_does_not_count_towards_a_time_out) {
    double before = sl_seconds_awake();
    usleep((useconds_t)(4e6 * SL_WAKE_SECONDS));
    expect_within(sl_seconds_awake() - before, 2 * SL_WAKE_SECONDS, 1e-6);
}

// Each stops the driver and then itself for longer than its time-out, and has some work left afterwards.
TEST(a_job_that_is_suspended_does_not_time_out) {
    write_text("suspend.sh", "test -e done && exit; touch done; both=\"$(cat driver) $1\"\n"
                             "kill -STOP $both; sleep 4.2; kill -CONT $both; sleep 0.2\n");
    write_adder("kernel/k.c", "", "if (system(\"sh suspend.sh $PPID\")) abort()");
    write_text("kernel/s.json",
               "{\"algorithm\": \"matadd\", \"sources\": \"k.c\", \"backends\": \"k\", \"sizes\": 4}");
    write_text("program/s.json", "{\"command\": \"sh suspend.sh $$; true\"}");
    in_shell("for kind in kernel program; do (cd $kind; cp ../suspend.sh .; echo $BASHPID >driver; "
             "exec \"$0\" run s.json -o out --no-report --set timeout=4 --set rounds=1 --set iterations=1) & "
             "done; wait");
    SL_FOR_STRING (kind, SL_STRINGS("kernel", "program")) {
        assert_true(sl_exists(sl_join(test_pool(), kind, "/", "done")));
        ROW(read_csv(sl_join(test_pool(), kind, "/", "out/results.csv")), "status", "ok");
    }
}

TEST(the_record_is_whole_with_closed_streams_or_a_lost_reader) {
    write_adder("k.c", "#include <stdio.h>", "if (call->first) puts(\"noise\")");
    write_text("s.json", "{\"algorithm\": \"matadd\", \"sources\": \"k.c\", \"backends\": \"k\", \"sizes\": "
                         "[4, 5], \"rounds\": 2, \"iterations\": 2}");
    SL_FOR_STRING (streams, SL_STRINGS("<&- >&- 2>&-", ">&- 2>&-", ">&3 2>&3")) {
        sl_remove_tree("out");
        in_shell(
            keep_text(sl_format("exec 3> >(:); wait $!; \"$0\" run s.json -o out --no-report %s", streams)));
        assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 2);
        expect_lacks(read_text("out/cases.jsonl"), "noise");
        assert_string_equal(read_text("out/.lock"), "");
    }
}

static const char *failure_to_load(const char *path) {
    sl_error error;
    assert_null(dlopen(path, RTLD_NOW));
    sl_cannot_load(path, &error);
    return sl_pool_copy(test_pool(), error.text);
}

TEST(a_module_that_cannot_be_loaded_gets_the_remedy_for_its_cause) {
    write_text("text.so", "no library");
    write_text("a.c", "void absent(void); void f(void) { absent(); }");
    write_text("b.c", "void absent(void) {}");
    expect_status(in_shell("cc -shared -fPIC a.c -o unlinked.so && cc -shared -fPIC b.c -o libgone.so && "
                           "cc -shared -fPIC a.c -L. -lgone -o lacking.so && rm libgone.so"),
                  0);
    expect_contains(failure_to_load("./text.so"), "it is damaged");
    expect_contains(failure_to_load("./unlinked.so"), "the library that has that symbol");
    expect_contains(failure_to_load("./lacking.so"), "install that library");
}

TEST(a_cache_on_a_noexec_mount_is_told_to_move) {
#define WITH_MOUNT                                                                                           \
    "mkdir -p cache; unshare -rm sh -c 'mount -t tmpfs -o noexec none cache && exec \"$@\"' sh "
    if (in_shell(WITH_MOUNT "true").status != 0)
        skip();
    write_adder("k.c", "", "");
    write_text("s.json",
               "{\"algorithm\": \"matadd\", \"sources\": \"k.c\", \"backends\": \"k\", \"sizes\": 4}");
    expect_contains(in_shell("XDG_CACHE_HOME=$PWD/cache; export XDG_CACHE_HOME; " WITH_MOUNT
                             "\"$0\" run s.json --no-report 2>&1")
                        .out,
                    "noexec mount; move it");
}

TEST(mpi_h_is_found_through_the_users_own_headers) {
    need_backend("mpi");
    expect_status(in_shell("mkdir inc"), 0);
    write_text("inc/util.h", "#include <mpi.h>\nint my_rank(void);\n");
    write_text(
        "util.c",
        "#include <util.h>\nint my_rank(void) { int r; MPI_Comm_rank(MPI_COMM_WORLD, &r); return r; }\n");
    write_adder("k.c", "#include <util.h>", "my_rank()");
    write_text("s.json", "{\"algorithm\": \"matadd\", \"sources\": \"*.c\", \"cflags\": \"-Iinc\", "
                         "\"backends\": \"k\", \"sizes\": 4, \"ranks\": 1}");
    expect_status(SPEEDLAB("run", "s.json", "--no-report", QUICK), 0);
    ROW(read_csv("out/results.csv"), "backend", "mpi", "variant", "k", "status", "ok");
}

TEST(every_file_that_backends_leaves_out_is_named) {
    write_adder("openmp_bob.c", "", "");
    write_adder("openmp_cat.c", "", "");
    write_text("s.json", "{\"algorithm\": \"matadd\", \"sources\": \"*.c\", \"backends\": \"serial\"}");
    outcome result = SPEEDLAB("run", "s.json", "--dry-run");
    expect_contains(result.err, "openmp_bob.c is openmp/bob");
    expect_contains(result.err, "openmp_cat.c is openmp/cat");
}

TEST(sources_of_another_kind_are_shown_their_way_in) {
    write_text("program.c", "int\nmain(void) { return 0; }\n");
    write_text("function.c", "int twice(int x) { return 2 * x; }\n");
    write_text("s.json", "{\"algorithm\": \"mine\", \"sources\": \"program.c\"}");
    expect_contains(SPEEDLAB("run", "s.json").err, "program.c has a main; to time a whole program");
    expect_contains(SPEEDLAB("run", "s.json", "--set", "algorithm=matadd").err, "program.c has a main");
    expect_contains(SPEEDLAB("run", "s.json", "--set", "sources=function.c").err, "needs SL_ALGORITHM");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_title_that_closes_cdata_stays_text),
        IN_SCRATCH(only_characters_without_a_font_are_replaced),
        IN_SCRATCH(an_svg_keeps_characters_that_have_no_font),
        IN_SCRATCH(a_result_beyond_f32_advises_f64),
        IN_SCRATCH(a_run_whose_folder_is_replaced_writes_nothing_there),
        IN_SCRATCH(a_long_gap_does_not_count_towards_a_time_out),
        IN_SCRATCH(a_job_that_is_suspended_does_not_time_out),
        IN_SCRATCH(the_record_is_whole_with_closed_streams_or_a_lost_reader),
        IN_SCRATCH(a_module_that_cannot_be_loaded_gets_the_remedy_for_its_cause),
        IN_SCRATCH(a_cache_on_a_noexec_mount_is_told_to_move),
        IN_SCRATCH(mpi_h_is_found_through_the_users_own_headers),
        IN_SCRATCH(every_file_that_backends_leaves_out_is_named),
        IN_SCRATCH(sources_of_another_kind_are_shown_their_way_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
