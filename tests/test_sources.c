// How users' sources become variants, and what becomes of files that are at fault.
#include "support/own_sources.h"

#include "config.h"

#include <stdlib.h>

// A variant that is linked with a kernel of another file, which its own kernel launches.
static void write_relocatable_sources(void) {
    write_text("child.cu",
               "// needs: rdc\n"
               "__global__ void child(const float *a, const float *b, float *c, long count) {\n"
               "    for (long i = threadIdx.x; i < count; i += blockDim.x) c[i] = a[i] + b[i];\n}\n");
    write_text("mine.cu",
               "// needs: rdc\n#include \"speedlab_cuda.h\"\n"
               "__global__ void child(const float *a, const float *b, float *c, long count);\n"
               "static __global__ void parent(float *a, float *b, float *c, long count) {\n"
               "    child<<<1, 64>>>(a, b, c, count);\n}\n"
               "static void run(sl_call *call) {\n"
               "    SL_LAUNCH(call, parent, 1, 1, 0, (float *)call->data[0], (float *)call->data[1],\n"
               "              (float *)call->data[2], call->rows * call->width);\n}\n"
               "SL_VARIANT(.summary = \"launches from the GPU\", .run = run);\n");
    write_text("rdc.json", "{\"algorithm\": \"matadd\", \"sources\": \"*.cu\", \"backends\": \"cuda/mine\", "
                           "\"sizes\": 33, \"params\": {\"precision\": \"f32\"}}");
}

TEST(relocatable_device_code_is_linked_across_files) {
    need_program("nvcc");
    if (!*SL_CUDA_COMPILER)
        skip();
    write_relocatable_sources();
    outcome result = SPEEDLAB("list", "rdc.json");
    expect_status(result, 0);
    expect_contains(result.out, "launches from the GPU");
    if (probe_of("cuda")->available)
        expect_status(RUN("rdc.json", "--require", "cuda/mine"), 0);
}

TEST(a_variant_may_first_use_cublas_after_its_first_call) {
    need_backend("cuda");
    write_text(
        "cuda_late.c",
        "// needs: cublas\n#include \"saxpy.h\"\n#include \"speedlab_cublas.h\"\n"
        "static void run(sl_call *call) {\n"
        "    sl_real a = saxpy_factor(call);\n"
        "    cublasHandle_t handle = sl_cublas(&(sl_call){.stream = call->stream, .job = call->job});\n"
        "    sl_cublas_ok(call, SL_CUBLAS_REAL(axpy)(handle, (int)call->rows, &a, call->data[X], 1,\n"
        "                                            call->data[Y], 1));\n"
        "}\nSL_VARIANT(.run = run);\n");
    write_text("late.json",
               "{\"algorithm\": \"saxpy\", \"sources\": \"cuda_late.c\", \"backends\": \"late\"}");
    expect_status(RUN("late.json", "--require", "cuda/late"), 0);
}

TEST(a_compile_error_shows_the_file_and_line_and_exits_2) {
    write_variant("mine.c", "", "undeclared = 1", "");
    outcome result = run_spec("\"sources\": \"mine.c\"");
    expect_status(result, 2);
    expect_contains(result.err, "mine.c:4:");
    expect_contains(result.err, "undeclared");
    assert_false(sl_exists("out"));
}

TEST(each_faulty_submission_costs_its_own_row) {
    const char *libc = "void exit(int), abort(void); int puts(const char *);";
    write_variant("class/good.c", "int index(void) { return 7; }", LOOP, "");
    write_variant("class/chatty.c", libc, keep_text(sl_format("puts(\"{}\"); %s", LOOP)), "");
    write_variant("class/typo.c", "", "undeclared = 1", "");
    write_variant("class/unlinked.c", "void absent(void);", "absent()", "");
    write_variant("class/crash.c", libc, "abort()", "");
    write_variant("class/quits.c", libc, "exit(0)", "");
    write_variant("class/endless.c", "", "for (;;)", "");
    write_variant("class/wrong.c", "", keep_text(sl_format("%s + 1", LOOP)), "");
    write_variant("class/early.c",
                  "__attribute__((constructor)) static void boom(void) { __builtin_trap(); }", LOOP, "");
    write_variant("class/thief.c", "", LOOP, ".name = \"serial/good\", ");
    write_variant("class/naive.c", "", LOOP, "");
    write_text("class/forgot.c", "#include \"speedlab.h\"\nvoid run(sl_call *call) { (void)call; }\n");
    write_text("class/notes.txt", "not a source");
    expect_status(run_spec("\"sources\": \"class/*\", \"timeout\": 2"), 1);
    expect_row("naive", "ok", "");
    expect_row("good", "ok", "");
    expect_row("chatty", "ok", "");
    expect_row("typo", "failed", "class/typo.c:4:");
    expect_row("unlinked", "failed", "absent");
    expect_row("crash", "failed", "crashed");
    expect_row("quits", "failed", "ended its process");
    expect_row("endless", "timeout", "timeout");
    expect_row("wrong", "wrong", "");
    expect_row("early", "failed", "while it was loaded");
    expect_row("thief", "failed", "taken by class/good.c");
    expect_row("naive.c", "failed", "speedlab's own");
    expect_row("forgot", "failed", "has no SL_VARIANT");
}

TEST(files_of_one_name_take_their_folders_and_keep_their_helpers) {
    const char *body = keep_text(sl_format("%s + offset()", LOOP));
    write_variant("ann/add.c", "int offset(void);", body, "");
    write_variant("bob/add.c", "int offset(void);", body, "");
    write_text("ann/helper.c", "int offset(void) { return 0; }\n");
    write_text("bob/helper.c", "int offset(void) { return 1; }\n");
    expect_status(run_spec("\"sources\": \"*/*.c\""), 1);
    expect_row("ann", "ok", "");
    expect_row("bob", "wrong", "");
}

TEST(fortran_files_use_each_others_modules_in_any_order) {
    need_program("gfortran");
    write_variant("mine.c", "int offset(void);", keep_text(sl_format("%s + offset()", LOOP)), "");
    write_text("a.f90",
               "integer function offset() bind(C)\n  USE Twice, only: doubled\n  offset = doubled\nend\n");
    write_text("b.f90", "module twice ! not: use offset\r\n  use :: base\r\n  integer, parameter :: doubled "
                        "= 2 * step\r\nend\r\n");
    write_text("c.f90", "module base\n  integer, parameter :: step = STEP\nend\n"
                        "#warning compiling\nmodule local\n  use base\nend\n");
    const char *keys = "\"sources\": \"*.{c,f90}\", \"defines\": {\"STEP\": [0, 1]}";
    expect_contains(run_spec(keys).err, "#warning compiling");
    assert_non_null(ROW(RESULTS, "STEP", "0", "status", "ok"));
    assert_non_null(ROW(RESULTS, "STEP", "1", "status", "wrong"));
    expect_lacks(run_spec(keys).err, "#warning compiling");
    write_text("c.f90", "module base\n  integer, parameter :: step = STEP - 1\nend\n");
    expect_lacks(run_spec(keys).err, "no other file calls it");
    assert_non_null(ROW(RESULTS, "STEP", "1", "status", "ok"));
    write_text("c.f90", "module base\n  use twice\nend\n");
    outcome circle = run_spec(keys);
    expect_status(circle, 2);
    expect_contains(circle.err, "twice.mod");
}

static void write_borrower(const char *path, const char *lender) {
    write_text(path,
               keep_text(sl_format("#include \"speedlab.h\"\nSL_VARIANT(.borrows = \"%s\");\n", lender)));
}

TEST(borrowing_follows_a_chain_of_files_and_names_a_broken_link) {
    write_borrower("first.c", "serial/second");
    write_borrower("second.c", "serial/third");
    write_variant("third.c", "", LOOP, "");
    write_borrower("typo.c", "serial/thrid");
    write_borrower("selfish.c", "serial/selfish");
    expect_status(run_spec("\"sources\": \"*.c\""), 1);
    expect_row("first", "ok", "");
    expect_row("typo", "failed", "borrows serial/thrid");
    expect_row("selfish", "failed", "in a circle");
}

TEST(a_name_of_ours_is_refused) {
    write_variant("serial_naive.c", "", LOOP, "");
    outcome result = run_spec("\"sources\": \"serial_naive.c\"");
    expect_status(result, 2);
    expect_contains(result.err, "serial/naive is taken");
    write_text("whole.c", "#include \"speedlab.h\"\nSL_ALGORITHM(.name = \"matadd\");\n");
    result = run_spec("\"sources\": \"whole.c\"");
    expect_status(result, 2);
    expect_contains(result.err, "a name that speedlab has already");
    expect_contains(run_spec("\"sources\": \"nothing*.c\"").err, "no source file matches");
}

TEST(a_reserved_alias_is_refused) {
    write_text("whole.c", "#include \"speedlab.h\"\nSL_ALGORITHM(.summary = \"mine\");\n");
    outcome result = SPEEDLAB("run", "axpy", "--set", "sources=whole.c", "--dry-run");
    expect_status(result, 2);
    expect_contains(result.err, "a name that speedlab has already");
}

// The algorithms of tests/algos stand for those of a later release, whose names are not reserved.
static outcome run_valley(void) {
    return RUN("valley", "--set", "sources=*.c", "--set", "sizes=9");
}

TEST(a_users_variant_replaces_a_later_one_of_ours) {
    write_text("slope.c",
               "#include \"speedlab.h\"\nvoid exit(int);\n"
               "static void run(sl_call *call) { (void)call; exit(0); }\nSL_VARIANT(.run = run);\n");
    write_borrower("copy.c", "serial/slope");
    outcome result = run_valley();
    expect_contains(result.err, "slope.c takes the name serial/slope");
    expect_contains(result.err, "to have both");
    expect_row("slope", "failed", "ended its process");
    expect_row("copy", "failed", "ended its process");

    write_text("slope.c", "#include \"speedlab.h\"\nSL_VARIANT(.run = undeclared);\n");
    result = run_valley();
    expect_status(result, 1);
    expect_contains(result.err, "slope.c takes the name serial/slope");
    expect_row("slope", "failed", "does not compile");
    expect_row("copy", "skipped", "borrows from slope.c");
}

TEST(a_users_algorithm_replaces_a_later_one_of_ours) {
    expect_status(SPEEDLAB("new", "x"), 0);
    outcome result = RUN("x", "--set", "algorithm=valley", "--set", "sizes=9");
    expect_status(result, 0);
    expect_contains(result.err, "problem.c defines the algorithm valley");
    assert_true(COUNT_ROWS(RESULTS, "algorithm", "valley", "variant", "blocked", "status", "ok") > 0);
    assert_int_equal(COUNT_ROWS(RESULTS, "variant", "slope"), 0);

    write_text("x/problem.c", keep_text(sl_format("%s\n#error broken\n", read_text("x/problem.c"))));
    result = RUN("x", "--set", "algorithm=valley");
    expect_status(result, 2);
    expect_contains(result.err, "problem.c does not compile");
}

TEST(a_file_with_another_algorithm_costs_only_its_row) {
    write_text("stray.c", "#include \"speedlab.h\"\nSL_ALGORITHM(.name = \"other\");\n");
    write_borrower("copy.c", "serial/slope");
    expect_status(run_valley(), 1);
    expect_row("stray", "failed", "make the two agree");
    expect_row("copy", "ok", "");
}

TEST(a_define_is_refused_only_for_a_reserved_column_or_a_parameter) {
    write_variant("mine.c", "", LOOP, "");
    expect_contains(run_spec("\"sources\": \"mine.c\", \"defines\": {\"joules\": 1}").err, "is a column");
    expect_contains(run_spec("\"sources\": \"mine.c\", \"defines\": {\"precision\": 1}").err, "is a column");
    expect_status(run_spec("\"sources\": \"mine.c\", \"defines\": {\"cpu_s\": 1, \"PRECISION\": 1}"), 0);
}

TEST(a_files_role_comes_from_its_symbols) {
    write_variant("built.c", "", LOOP, "");
    expect_status(PROGRAM("cc", "-shared", "-fPIC", "-s", "-I", in_checkout("harness/api"), "-I",
                          in_checkout("algos/matadd"), "built.c", "-o", "stripped.so"),
                  0);
    write_variant("body.h", "int offset(void);", keep_text(sl_format("%s + offset()", LOOP)), "");
    write_text("src/hidden.c", "#include \"../body.h\"\n");
    write_text("src/helper.c",
               "const char *note = \" sl_register_variant SL_VARIANT\";\nint offset(void) { return 0; }\n");
    const char *keys = "\"sources\": [\"src\", \"stripped.so\"], \"cflags\": \"-flto\"";
    expect_status(run_spec(keys), 0);
    expect_row("hidden", "ok", "");
    expect_row("stripped", "ok", "");
    setenv("NM", "absent-nm", 1);
    outcome built_ahead = run_spec("\"sources\": \"stripped.so\""), compiled = run_spec(keys);
    unsetenv("NM");
    expect_status(built_ahead, 0);
    expect_status(compiled, 1);
    expect_contains(compiled.err, "name an nm in NM");
}

TEST(a_module_for_another_interface_is_refused_by_name) {
    write_variant("old.c", "#undef SL_INTERFACE\n#define SL_INTERFACE 999", LOOP, "");
    expect_status(PROGRAM("cc", "-shared", "-fPIC", "-I", in_checkout("harness/api"), "-I",
                          in_checkout("algos/matadd"), "old.c", "-o", "old.so"),
                  0);
    outcome result = run_spec("\"sources\": \"old.so\"");
    expect_status(result, 2);
    expect_contains(result.err, "old.so");
    expect_contains(result.err, "version 999 of the interface");
}

TEST(defines_multiply_only_the_files_that_use_them) {
    write_text("step.h", "_Static_assert(STEP != 1, \"refused\");\nenum { ERROR = STEP == 4 };\n");
    write_variant("swept.c", "#include \"step.h\"", keep_text(sl_format("%s + ERROR", LOOP)), "");
    write_variant("plain.c", "", LOOP, "");
    outcome result = run_spec("\"sources\": \"*.c\", \"defines\": {\"STEP\": \"1:4:x2\", \"STRAY\": 1}");
    expect_status(result, 1);
    expect_contains(result.err, "STRAY has no effect");
    expect_row("plain", "ok", "");
    expect_contains(sl_text(ROW(RESULTS, "STEP", "1", "status", "failed"), "reason"), "refused");
    assert_non_null(ROW(RESULTS, "STEP", "2", "status", "ok"));
    assert_non_null(ROW(RESULTS, "STEP", "4", "status", "wrong"));
}

TEST(a_shared_library_beside_the_spec_is_found_at_run_time) {
    write_text("vendor/lib.c", "int offset(void) { return 0; }\n");
    expect_status(PROGRAM("cc", "-shared", "-fPIC", "vendor/lib.c", "-o", "vendor/liboffset.so"), 0);
    write_variant("mine.c", "int offset(void);", keep_text(sl_format("%s + offset()", LOOP)), "");
    write_variant("openmp_other.c", "", LOOP, "");
    outcome result = run_spec("\"sources\": \"*.c\", \"libs\": \"-L vendor -loffset\"");
    expect_row("mine", "ok", "");
    expect_contains(result.err, "openmp/other, which \"backends\" leaves out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(relocatable_device_code_is_linked_across_files),
        IN_SCRATCH(a_variant_may_first_use_cublas_after_its_first_call),
        IN_SCRATCH(a_compile_error_shows_the_file_and_line_and_exits_2),
        IN_SCRATCH(each_faulty_submission_costs_its_own_row),
        IN_SCRATCH(files_of_one_name_take_their_folders_and_keep_their_helpers),
        IN_SCRATCH(fortran_files_use_each_others_modules_in_any_order),
        IN_SCRATCH(borrowing_follows_a_chain_of_files_and_names_a_broken_link),
        IN_SCRATCH(a_name_of_ours_is_refused),
        IN_SCRATCH(a_reserved_alias_is_refused),
        IN_SCRATCH(a_users_variant_replaces_a_later_one_of_ours),
        IN_SCRATCH(a_users_algorithm_replaces_a_later_one_of_ours),
        IN_SCRATCH(a_file_with_another_algorithm_costs_only_its_row),
        IN_SCRATCH(a_define_is_refused_only_for_a_reserved_column_or_a_parameter),
        IN_SCRATCH(a_files_role_comes_from_its_symbols),
        IN_SCRATCH(a_module_for_another_interface_is_refused_by_name),
        IN_SCRATCH(defines_multiply_only_the_files_that_use_them),
        IN_SCRATCH(a_shared_library_beside_the_spec_is_found_at_run_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
