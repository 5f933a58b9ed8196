// Our libraries export what modules call, and nothing else on which a module could come to depend.
#include "support/support.h"

#include "base/strings.h"

#include <string.h>

// By these the worker's program and libraries find each other.
static const char *const ENTRY_POINTS =
    "sl_serve,sl_serve_python,sl_this_backend,sl_on_each_rank,sl_magick_codec,sl_trace_openmp,sl_trace_cuda,"
    "InitializeInjection";

// To time them, two back ends and a tracer stand in for functions of their API.
static bool stands_in(const char *library, const char *name) {
    return (sl_same(library, "libspeedlab-opencl.so") && sl_starts_with(name, "cl")) ||
           (sl_same(library, "libspeedlab-trace-openmp.so") && sl_starts_with_any(name, "GOMP_,omp_set_")) ||
           (sl_same(library, "libspeedlab-mpi.so") && sl_starts_with_any(name, "MPI_,PMPI_"));
}

static sl_strings exports_of(sl_pool *pool, const char *path) {
    need_program("nm");
    outcome result = PROGRAM("nm", "--dynamic", "--defined-only", "--portability", path);
    expect_status(result, 0);
    sl_strings names = {0};
    for (char *rest = sl_pool_copy(pool, result.out), *line; *(line = strsep(&rest, "\n"));)
        sl_strings_add(pool, &names, strsep(&line, " "));
    return names;
}

static const char *library_path(const char *name) {
    return keep_text(sl_own_path(keep_text(sl_path_from("lib/speedlab", name))));
}

TEST(only_public_functions_and_entry_points_are_exported) {
    SL_LOCAL_POOL(pool);
    const char *headers = "";
    SL_FOR_STRING (name, sl_names_in(pool, in_checkout("harness/api")))
        headers =
            sl_join(pool, headers, "\n", read_text(in_checkout(sl_join(pool, "harness/api", "/", name))));
    size_t count = 0;
    SL_FOR_STRING (library, sl_names_in(pool, library_path("."))) {
        if (!sl_ends_with(library, ".so"))
            continue;
        SL_FOR_STRING (name, exports_of(pool, library_path(library))) {
            if (!sl_in_list(name, ENTRY_POINTS) && !stands_in(library, name) &&
                !strstr(headers, sl_pool_format(pool, "%s(", name)))
                fail_msg("%s exports %s, which no public header declares", library, name);
            count++;
        }
    }
    assert_true(count > 0);
}

TEST(every_released_function_is_still_exported) {
    SL_LOCAL_POOL(pool);
    char *rest = sl_pool_copy(pool, read_text(in_checkout("tests/interface/exports.txt")));
    for (char *line; *(line = strsep(&rest, "\n"));) {
        const char *library = strsep(&line, " ");
        // A build may lack a back end, but never the core.
        if (*library == '#' || (!sl_same(library, "libspeedlab.so") && !sl_exists(library_path(library))))
            continue;
        sl_strings exported = exports_of(pool, library_path(library));
        SL_FOR_STRING (name, sl_split_words(pool, line))
            if (!sl_strings_have(exported, name))
                fail_msg("%s no longer exports %s", library, name);
    }
}

TEST(modules_of_any_release_can_register) {
    SL_LOCAL_POOL(pool);
    sl_strings exported = exports_of(pool, library_path("libspeedlab.so"));
    SL_FOR_STRING (name, SL_STRINGS("sl_register_algorithm", "sl_register_algorithm_sized",
                                    "sl_register_variant", "sl_register_variant_sized"))
        assert_true(sl_strings_have(exported, name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(only_public_functions_and_entry_points_are_exported),
        IN_SCRATCH(every_released_function_is_still_exported),
        IN_SCRATCH(modules_of_any_release_can_register),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
