// Caps on memory: what a cgroup leaves, and files that claim to be huge, which their headers condemn.
#include "support/pictures.h"
#include "support/support.h"

#include "system/host.h"

#define MARKET "%%MatrixMarket matrix coordinate real general\n"

TEST(a_file_that_claims_too_much_is_refused_in_little_memory) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // its shadow memory does not fit under the limit
#endif
    static const struct {
        const char *algorithm, *path, *text, *cause;
    } files[] = {
        {"spmv", "říční tok/@a[0].mtx", MARKET "500000001 1 0\n", "rows are over the limit"},
        {"spmv", "a.mtx", MARKET "9 9 4000000001\n", "entries are over the limit"},
        {"spmv", "a.mtx", MARKET "500000000 500000000 4000000000\n1 1 1\n", "after 1 of 4000000000 entries"},
        {"grey", "a.ppm", "P6 20000 20000 255\nabc", "over the limit of 268435456"},
    };
    for (size_t i = 0; i < SL_LENGTH(files); i++) {
        if (sl_same(files[i].algorithm, "grey"))
            need_images();
        write_text(files[i].path, files[i].text);
        outcome result =
            PROGRAM("prlimit", "--as=1073741824", "--cpu=5", speedlab_path(), "run", files[i].algorithm,
                    "--only", "serial", "--set", keep_text(sl_format("inputs=%s", files[i].path)));
        expect_status(result, 2);
        expect_contains(result.err, files[i].path);
        expect_contains(result.err, files[i].cause);
    }
}

TEST(a_cgroup_leaves_its_limit_less_what_cannot_give_way) {
    write_text("v2/memory.max", "1000000000\n");
    write_text("v2/memory.stat", "anon 100000000\nfile 700000000\nshmem 50000000\nanon_thp 8\nshmem_thp 8\n");
    write_text("v1/memory.limit_in_bytes", "1000000000\n");
    write_text("v1/memory.stat",
               "rss 1\nshmem 2\ntotal_cache 700000000\ntotal_rss 100000000\ntotal_shmem 50000000\n");
    write_text("free/memory.max", "max\n");
    expect_within(sl_memory_in_group("v2"), 829e6, 0);
    expect_within(sl_memory_in_group("v1"), 829e6, 0);
    assert_true(isnan(sl_memory_in_group("free")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_file_that_claims_too_much_is_refused_in_little_memory),
        IN_SCRATCH(a_cgroup_leaves_its_limit_less_what_cannot_give_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
