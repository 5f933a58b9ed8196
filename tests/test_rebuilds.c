// When users' sources are compiled again, and when a resumed run notices that they have changed.
#include "support/own_sources.h"

#include <stdlib.h>

TEST(a_product_that_lost_its_files_is_made_again) {
    setenv("XDG_CACHE_HOME", "cache", 1);
    write_variant("mine.c", "", LOOP, "");
    expect_status(run_spec("\"sources\": \"mine.c\""), 0);
    expect_status(PROGRAM("sh", "-c", "rm cache/speedlab/made-*/*.o cache/speedlab/made-*/*.so"), 0);
    expect_status(run_spec("\"sources\": \"mine.c\""), 0);
}

TEST(the_cache_follows_headers_flags_and_libraries) {
    // The warning shows each time that the file is really compiled.
    write_text("inc/error.h", "#warning compiling\n#define ERROR 0\n");
    write_text("lib.c", "int offset(void) { return 0; }\n");
    expect_status(PROGRAM("cc", "-fPIC", "-c", "lib.c"), 0);
    write_variant("mine.c", "#include <error.h>\nint offset(void);",
                  keep_text(sl_format("%s + ERROR + FLAG + offset()", LOOP)), "");
    const char *keys = "\"sources\": \"mine.c\", \"cflags\": \"-Iinc -DFLAG=0\", \"libs\": \"lib.o\"";
    expect_contains(run_spec(keys).err, "#warning compiling");
    expect_lacks(run_spec(keys).err, "#warning compiling");
    expect_row("mine", "ok", "");
    expect_status(RUN("spec.json", "--set", "cflags=-Iinc -DFLAG=1", "--set", "precision=f32"), 1);
    write_text("inc/error.h", "#define ERROR 1\n");
    expect_status(run_spec(keys), 1);
    write_text("lib.c", "int offset(void) { return -1; }\n");
    write_text("inc/error.h", "#define ERROR 0\n");
    expect_status(run_spec(keys), 0);
    expect_status(PROGRAM("cc", "-fPIC", "-c", "lib.c"), 0);
    expect_status(run_spec(keys), 1);
}

TEST(resuming_notices_a_changed_header) {
    write_text("error.h", "#define ERROR 0\n");
    write_variant("mine.c", "#include \"error.h\"", keep_text(sl_format("%s + ERROR", LOOP)), "");
    expect_status(run_spec("\"sources\": \"mine.c\""), 0);
    expect_status(RUN("spec.json", "--resume", "--set", "precision=f32"), 0);
    write_text("error.h", "#define ERROR (1 - 1)\n");
    outcome result = RUN("spec.json", "--resume", "--set", "precision=f32");
    expect_status(result, 2);
    expect_contains(result.err, "cannot resume");
}

TEST(runs_at_the_same_time_share_an_empty_cache) {
    setenv("XDG_CACHE_HOME", "cache", 1);
    write_variant("mine.c", "", LOOP, "");
    pid_t runs[3];
    for (size_t i = 0; i < SL_LENGTH(runs); i++)
        runs[i] = start_program(WORDS(speedlab_path(), "run", "matadd", "--set", "sources=mine.c", "--only",
                                      "mine", "--check", "--set", "precision=f32", "--no-report", "--out",
                                      sl_word_of("out%zu", i).text));
    for (size_t i = 0; i < SL_LENGTH(runs); i++)
        expect_status(finish_program(runs[i]), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_product_that_lost_its_files_is_made_again),
        IN_SCRATCH(the_cache_follows_headers_flags_and_libraries),
        IN_SCRATCH(resuming_notices_a_changed_header),
        IN_SCRATCH(runs_at_the_same_time_share_an_empty_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
