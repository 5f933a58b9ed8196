// A serial row, and a rank without `threads`, get one thread of OpenMP and of BLAS, whatever the environment
// says. A kernel of OpenBLAS that wastes the CPU gets a warning.
#include "support/support.h"
#include "system/host.h"

#include <stdlib.h>
#include <string.h>

static const char *const TEAM = "#include <omp.h>\nint count(void) { int size = 0;\n"
                                "#pragma omp parallel CLAUSE reduction(+ : size)\nsize++;\nreturn size; }\n";
static const char *const BLAS = "// needs: openblas\n#include <cblas.h>\n"
                                "int count(void) { return openblas_get_num_threads(); }\n";

// The variant fails unless its helper counts as many threads as its case has.
static void expect_threads_of_the_case(const char *backend, const char *helper, const char *keys) {
    write_text("helper.c", helper);
    write_text(keep_text(sl_format("%s_mine.c", backend)),
               "#include \"matadd.h\"\nint count(void);\nstatic void run(sl_call *call) {\n"
               "if (count() != call->threads) sl_fail(call, \"%d threads\", count());\n"
               "*(float *)call->data[C] = *(float *)call->data[A] + *(float *)call->data[B]; }\n"
               "SL_VARIANT(.run = run);\n");
    write_text("spec.json", keep_text(sl_format(
                                "{\"algorithm\": \"matadd\", \"sources\": \"*.c\", \"backends\": \"mine\", "
                                "\"sizes\": 1, \"rounds\": 1, \"iterations\": 1, %s}",
                                keys)));
    setenv("OMP_NUM_THREADS", "3", 1);
    setenv("OPENBLAS_NUM_THREADS", "3", 1);
    expect_status(SPEEDLAB("run", "spec.json", "--no-report", "--out", "out"), 0);
    assert_true(COUNT_ROWS(read_csv("out/results.csv"), "backend", backend, "status", "ok") > 0);
}

static void need_openblas(void) {
    if (!strstr(read_text(keep_text(sl_own_path("lib/speedlab/toolchain"))), "\nlibs.openblas "))
        skip();
}

TEST(a_serial_rows_parallel_region_has_one_thread) {
    expect_threads_of_the_case("serial", TEAM, "\"cflags\": \"-DCLAUSE=\"");
    expect_threads_of_the_case("serial", TEAM, "\"cflags\": \"-DCLAUSE=num_threads(4)\"");
}

TEST(a_serial_rows_blas_has_one_thread) {
    need_openblas();
    expect_threads_of_the_case("serial", BLAS, "\"seed\": 1");
}

TEST(a_ranks_parallel_region_has_the_threads_of_each_case_in_turn) {
    need_backend("mpi");
    expect_threads_of_the_case("mpi", TEAM, "\"ranks\": 1, \"cflags\": \"-DCLAUSE=num_threads(4)\"");
    expect_threads_of_the_case("mpi", TEAM, "\"ranks\": 1, \"threads\": [1, 2], \"cflags\": \"-DCLAUSE=\"");
}

TEST(so_has_its_blas) {
    need_backend("mpi");
    need_openblas();
    expect_threads_of_the_case("mpi", BLAS, "\"ranks\": 1, \"threads\": [1, 2]");
}

// The variant makes up the kernel's name, so that the test needs no particular OpenBLAS.
TEST(a_blas_kernel_with_narrower_vectors_than_the_cpus_gets_a_warning) {
    need_openblas();
    write_text(
        "mine.c",
        "// needs: openblas\n#include <cblas.h>\nstatic const char *made_up;\n"
        "#define openblas_get_corename() made_up\n#include \"matadd.h\"\n#include \"speedlab_blas.h\"\n"
        "static void setup(sl_call *call) {\n"
        "const char *names[] = {\"PRESCOTT\", \"Haswell\", \"SkylakeX\", \"Unheard\"};\n"
        "for (int i = 0; i < 4; i++) made_up = names[i], sl_blas_setup(call); }\n"
        "static void run(sl_call *call) {\n"
        "*(float *)call->data[C] = *(float *)call->data[A] + *(float *)call->data[B]; }\n"
        "SL_VARIANT(.name = \"openmp/mine\", .setup = setup, .run = run);\n");
    write_text("spec.json", "{\"algorithm\": \"matadd\", \"sources\": \"mine.c\", \"backends\": \"mine\", "
                            "\"sizes\": 1, \"rounds\": 1, \"iterations\": 1}");
    outcome result = SPEEDLAB("run", "spec.json", "--no-report", "--out", "out");
    expect_status(result, 0);
    assert_int_equal(strstr(result.err, "its PRESCOTT kernel") != NULL, !sl_same(sl_vector_level(), "base"));
    assert_int_equal(strstr(result.err, "its Haswell kernel") != NULL, sl_same(sl_vector_level(), "avx512"));
    assert_null(strstr(result.err, "SkylakeX"));
    assert_null(strstr(result.err, "Unheard"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_serial_rows_parallel_region_has_one_thread),
        IN_SCRATCH(a_serial_rows_blas_has_one_thread),
        IN_SCRATCH(a_ranks_parallel_region_has_the_threads_of_each_case_in_turn),
        IN_SCRATCH(so_has_its_blas),
        IN_SCRATCH(a_blas_kernel_with_narrower_vectors_than_the_cpus_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
