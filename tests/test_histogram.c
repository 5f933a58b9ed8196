// histogram counts known pixels, spreads its generated ones as it says, and writes counts or bars.
#include "support/in_process.h"
#include "support/pictures.h"

#include <string.h>

enum { PIXELS, COUNTS };

static sl_job job;

static const uint32_t *counts_of(const char *variant, const char *size, const char *setting,
                                 uint8_t (*level_of)(int64_t)) {
    assert_true(declare_job(&job, "histogram", variant, size, setting));
    prepare_job(&job);
    for (int64_t i = 0; level_of && i < sl_count(&job.problem->buffers[PIXELS]); i++)
        ((uint8_t *)job.call.data[PIXELS])[i] = level_of(i);
    run_job(&job);
    return job.call.data[COUNTS];
}

static uint8_t ramp(int64_t i) {
    return (uint8_t)i;
}

static uint8_t orange(int64_t i) {
    return (const uint8_t[]){255, 140, 0}[i % 3];
}

TEST(each_channel_and_each_bin_gets_its_own_values) {
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive", "openmp/tuned"); *variant;
         variant++) {
        const uint32_t *counts = counts_of(*variant, "5001", "channels=3", orange);
        for (int slot = 0; slot < 3 * 256; slot++)
            assert_int_equal(counts[slot], slot == 255 || slot == 256 + 140 || slot == 512 ? 5001 : 0);
        // The edges are at 85.3 and 170.7.
        counts = counts_of(*variant, "256x100", "bins=3", ramp);
        assert_memory_equal(counts, ((uint32_t[]){8600, 8500, 8500}), 3 * sizeof *counts);
    }
}

TEST(generated_values_are_even_or_half_on_one_level_or_flat) {
    const uint32_t *counts = counts_of("serial/naive", "256000", "values=even", NULL);
    for (int level = 0; level < 256; level++)
        assert_in_range(counts[level], 850, 1150);
    assert_in_range(counts_of("serial/naive", "256000", "values=skewed", NULL)[16], 126000, 130000);
    assert_int_equal(counts_of("serial/naive", "256000", "values=flat", NULL)[16], 256000);
}

TEST(a_count_in_the_wrong_bin_fails_the_check) {
    uint32_t *counts = (uint32_t *)counts_of("serial/naive", "100000", NULL, NULL);
    assert_true(passes_check(&job));
    counts[7]--;
    counts[8]++;
    assert_false(passes_check(&job));
}

TEST(more_pixels_than_a_count_holds_are_refused) {
    outcome result =
        SPEEDLAB("run", "histogram", "--only", "serial", "--set", "sizes=65536x65536", "--out", "out");
    expect_status(result, 2);
    expect_contains(result.err, "a count has 32 bits");
}

TEST(apply_writes_a_line_of_counts_for_each_channel_or_bars) {
    need_images();
    write_text("in.ppm", "P3 3 1 255  0 0 255  0 128 255  127 255 255\n");
    expect_status(SPEEDLAB("apply", "histogram", "in.ppm", "--set", "bins=2", "-o", "counts.csv"), 0);
    assert_string_equal(read_text("counts.csv"), "3,0\n1,2\n0,3\n");
    expect_status(SPEEDLAB("apply", "histogram", "in.ppm", "-o", "bars.png"), 0);
    assert_memory_equal(read_text("bars.png"), "\x89PNG", 4);
}

TEST(gpu_variants_are_right_in_pieces_and_over_many_turns_of_a_small_grid) {
    need_backend("cuda");
    expect_status(SPEEDLAB("run", "histogram", "--check", "--no-report", "--out", "out", "--only", "cuda",
                           "--set", "sizes=1000003", "--set", "channels=1:4:1", "--set", "values=skewed",
                           "--set", "grid_sizes=1,3", "--set", "transfer=pageable,streams"),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(each_channel_and_each_bin_gets_its_own_values),
        IN_SCRATCH(generated_values_are_even_or_half_on_one_level_or_flat),
        IN_SCRATCH(a_count_in_the_wrong_bin_fails_the_check),
        IN_SCRATCH(more_pixels_than_a_count_holds_are_refused),
        IN_SCRATCH(apply_writes_a_line_of_counts_for_each_channel_or_bars),
        IN_SCRATCH(gpu_variants_are_right_in_pieces_and_over_many_turns_of_a_small_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
