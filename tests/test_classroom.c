// The classroom algorithms give values that are known without their checks.
#include "support/in_process.h"

#include "api/speedlab_random.h"

#include <complex.h>
#include <string.h>

// Buffer 0 is the input and buffer 1 the answer, except that pi and mandelbrot have no input.
enum { INPUT, ANSWER, HITS = 0, COUNTS = 0 };
enum { PI_BATCH = 4096, PI_STREAM = 100 };

static sl_job job;

static void prepare(const char *algorithm, const char *variant, const char *size, const char *setting) {
    assert_true(declare_job(&job, algorithm, variant, size, setting));
    prepare_job(&job);
}

static const void *answer_for(const void *input, size_t bytes) {
    memcpy(job.call.data[INPUT], input, bytes);
    run_job(&job);
    return job.call.data[ANSWER];
}

TEST(saxpy_scales_x_and_adds_it_to_y) {
    const float x[] = {1, -2, 4}, y[] = {10, 20, 30}, expected[] = {12.5f, 15, 40};
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive", "openmp/tuned"); *variant;
         variant++) {
        prepare("saxpy", *variant, "3", "a=2.5");
        memcpy(job.call.data[ANSWER], y, sizeof y);
        assert_memory_equal(answer_for(x, sizeof x), expected, sizeof expected);
    }
}

// At 13 x 10 the pixels are a quarter apart.
static int32_t count_at(double x, double y) {
    return ((const int32_t *)job.call.data[COUNTS])[(int)(4 * (y + 1.25)) * 13 + (int)(4 * (x + 2))];
}

TEST(mandelbrot_counts_the_steps_of_known_orbits) {
    for (const char *const *variant = WORDS("serial/naive", "openmp/dynamic", "openmp/tuned"); *variant;
         variant++) {
        prepare("mandelbrot", *variant, "13x10", "max_iterations=100");
        run_job(&job);
        assert_int_equal(count_at(-2, -1.25), 1);
        assert_int_equal(count_at(1, 0), 3);   // 1, 2, 5
        assert_int_equal(count_at(0.5, 0), 5); // 0.5, 0.75, 1.06, 1.63, 3.15
        assert_int_equal(count_at(0, 0), 100);
        assert_int_equal(count_at(-2, 0), 100); // -2, 2, 2: on the circle, and never beyond
        assert_int_equal(count_at(0, 1), 100);  // i, -1 + i, -i, -1 + i
    }
}

TEST(the_mandelbrot_set_has_its_known_area) {
    prepare("mandelbrot", "openmp/tuned", "300", "max_iterations=2000");
    run_job(&job);
    int inside = 0;
    for (int i = 0; i < 300 * 300; i++)
        inside += ((const int32_t *)job.call.data[COUNTS])[i] == 2000;
    expect_within(3.25 * 2.5 * inside / (300 * 300), 1.5066, 0.02);
}

TEST(apply_mandelbrot_writes_the_counts_or_a_picture) {
    expect_status(
        SPEEDLAB("apply", "mandelbrot", "--only", "serial", "--set", "sizes=13x10", "-o", "set.csv"), 0);
    expect_contains(read_text("set.csv"), "512,512,512,512,512,512,512,512,512,512,5,3,3");
    outcome drawn =
        SPEEDLAB("apply", "mandelbrot", "--only", "serial", "--set", "sizes=13x10", "-o", "set.png");
    if (strstr(drawn.err, "without GraphicsMagick"))
        skip();
    expect_status(drawn, 0);
    assert_memory_equal(read_text("set.png"), "\x89PNG", 4);
    expect_status(
        SPEEDLAB("apply", "mandelbrot", "--only", "serial", "--set", "sizes=13x10", "-o", "set.bmp"), 0);
    assert_memory_equal(read_text("set.bmp"), "BM", 2);
}

TEST(sumsq_is_exact_far_beyond_32_bits) {
    int32_t rising[1000];
    for (int i = 0; i < 1000; i++)
        rising[i] = 1000 * (i + 1);
    const int32_t extremes[] = {INT32_MIN, INT32_MIN, INT32_MIN, 1};
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive", "openmp/tuned"); *variant;
         variant++) {
        prepare("sumsq", *variant, "1000", NULL);
        assert_int_equal(*(const uint64_t *)answer_for(rising, sizeof rising), 333833500000000);
        prepare("sumsq", *variant, "4", NULL);
        assert_int_equal(*(const uint64_t *)answer_for(extremes, sizeof extremes), (UINT64_C(3) << 62) + 1);
    }
}

TEST(the_sumsq_ladder_is_listed_in_order) {
    const char *listing = SPEEDLAB("list", "sumsq").out;
    if (strstr(listing, "built with"))
        skip();
    for (const char *const *rung =
             WORDS("single", "chunked", "coalesced", "blocks", "divergent", "tree", "cub", "tuned");
         *rung; rung++) {
        listing = strstr(listing, sl_word_of("cuda/%s", *rung).text);
        assert_non_null(listing);
    }
}

TEST(pi_comes_near_pi) {
    prepare("pi", "openmp/tuned", "1000000", NULL);
    run_job(&job);
    double estimate = 4e-6 * (double)*(const uint64_t *)job.call.data[HITS];
    expect_within(estimate, M_PI, 6 * 1.642e-3);
    assert_true(passes_check(&job));
    expect_within(sl_get_outcome(job.problem, "estimate"), estimate, 1e-12);
}

// As a rank would: some batches out of a problem that is too large to run whole.
TEST(pi_throws_the_right_darts_on_both_sides_of_2_to_the_32) {
    const int64_t batches = 20, first = (INT64_C(1) << 32) / PI_BATCH - batches / 2;
    uint64_t expected = 0, hits;
    for (int64_t dart = first * PI_BATCH; dart < (first + batches) * PI_BATCH; dart++) {
        philox4x32_ctr_t words = sl_philox(1, PI_STREAM, (uint64_t)dart);
        expected += hypot(words.v[0], words.v[2]) < 0x1p32;
    }
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive", "openmp/tuned"); *variant;
         variant++) {
        assert_true(declare_job(&job, "pi", *variant, "10000000000", NULL));
        job.call.first_row = first;
        job.call.rows = batches;
        job.call.data[HITS] = &hits;
        run_job(&job);
        assert_int_equal(hits, expected);
    }
}

TEST(scan_includes_each_value_and_outgrows_32_bits) {
    const int32_t values[] = {INT32_MAX, INT32_MAX, 2, -5, INT32_MIN};
    const int64_t sums[] = {2147483647, 4294967294, 4294967296, 4294967291, 2147483643};
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive"); *variant; variant++) {
        prepare("scan", *variant, "5", NULL);
        assert_memory_equal(answer_for(values, sizeof values), sums, sizeof sums);
    }
}

TEST(sort_orders_signed_keys_and_keeps_equal_ones) {
    const int32_t keys[] = {5, INT32_MAX, -1, 5, INT32_MIN, 0, 256};
    const int32_t sorted[] = {INT32_MIN, -1, 0, 5, 5, 256, INT32_MAX};
    for (const char *const *variant = WORDS("serial/naive", "serial/qsort", "openmp/naive"); *variant;
         variant++) {
        prepare("sort", *variant, "7", NULL);
        assert_memory_equal(answer_for(keys, sizeof keys), sorted, sizeof sorted);
    }
}

typedef enum { AROUND_ZERO, FALLING, MOSTLY_ONE, FAR_APART, AT_BOTH_ENDS, FEW_VALUES, SKEWS } skew;

static int32_t skewed(skew kind, int32_t uniform, int index) {
    switch (kind) {
    case AROUND_ZERO: return uniform >> index % 32;
    case FALLING: return -3 * index;
    case MOSTLY_ONE: return index % 3 ? 77 : uniform;
    case FAR_APART: return uniform & 0x3f000000;
    case AT_BOTH_ENDS: return uniform < 0 ? INT32_MIN + index % 2 : INT32_MAX - index % 2;
    default: return uniform % 3;
    }
}

// Generated keys are uniform. These defeat the guessed pivots, and no sample is likely to find the last two.
TEST(tuned_sort_orders_skewed_keys) {
    enum { COUNT = 50001 };
    for (int threads = 1; threads <= 3; threads += 2)
        for (skew kind = AROUND_ZERO; kind < SKEWS; kind++) {
            assert_true(declare_job(&job, "sort", "openmp/tuned", "50001", NULL));
            job.call.threads = threads;
            prepare_job(&job);
            int32_t *keys = job.call.data[INPUT];
            for (int i = 0; i < COUNT; i++)
                keys[i] = skewed(kind, keys[i], i);
            keys[COUNT - 2] = INT32_MAX, keys[COUNT - 1] = INT32_MIN;
            job.algorithm->reference(job.problem);
            run_job(&job);
            assert_true(passes_check(&job));
        }
}

TEST(spmv_patterns_have_their_entries_in_rising_columns) {
    enum { COLUMNS = 1, OFFSETS, ROWS = 1000 };
    static const struct {
        const char *pattern;
        int64_t fewest, most; // entries in a row
    } patterns[] = {{"pattern=grid27", 8, 27},
                    {"pattern=blocks", 20, 20},
                    {"pattern=random", 8, 8},
                    {"pattern=long_rows", 8, ROWS}};
    for (size_t i = 0; i < SL_LENGTH(patterns); i++) {
        prepare("spmv", "serial/naive", "1000", patterns[i].pattern);
        const int32_t *columns = job.call.data[COLUMNS];
        const int64_t *offsets = job.call.data[OFFSETS];
        int64_t fewest = ROWS, most = 0;
        for (int row = 0; row < ROWS; row++) {
            fewest = sl_min(fewest, offsets[row + 1] - offsets[row]);
            most = sl_max(most, offsets[row + 1] - offsets[row]);
            for (int64_t at = offsets[row]; at < offsets[row + 1]; at++)
                assert_in_range(columns[at], at > offsets[row] ? columns[at - 1] + 1 : 0, ROWS - 1);
        }
        assert_int_equal(fewest, patterns[i].fewest);
        assert_int_equal(most, patterns[i].most);
        assert_int_equal(job.problem->flops, 2 * offsets[ROWS]);
    }
}

static void transform_by_definition(int width, int height) {
    const double complex *signal = job.call.data[INPUT];
    double complex *spectrum = job.call.data[ANSWER];
    for (int k = 0; k < width * height; k++) {
        spectrum[k] = 0;
        for (int n = 0; n < width * height; n++) {
            int across = k % width * (n % width) % width, down = k / width * (n / width) % height;
            spectrum[k] += signal[n] * cexp(-2 * M_PI * I * ((double)across / width + (double)down / height));
        }
    }
}

TEST(the_fft_check_accepts_the_definition_at_any_size) {
    static const struct {
        const char *size;
        int width, height;
    } shapes[] = {{"1", 1, 1}, {"16", 16, 1}, {"13", 13, 1}, {"8x2", 8, 2}, {"5x3", 5, 3}, {"1x6", 1, 6}};
    for (size_t i = 0; i < SL_LENGTH(shapes); i++) {
        declare_job(&job, "fft", "serial/naive", shapes[i].size, "precision=f64");
        prepare_job(&job);
        transform_by_definition(shapes[i].width, shapes[i].height);
        assert_true(passes_check(&job));
    }
}

TEST(fft_is_forward_and_unscaled) {
    const float signal[] = {1, 0, 2, 0, 3, 0, 4, 0}, expected[] = {10, 0, -2, 2, -2, 0, -2, -2};
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive"); *variant; variant++) {
        prepare("fft", *variant, "4", NULL);
        const float *spectrum = answer_for(signal, sizeof signal);
        for (size_t i = 0; i < SL_LENGTH(expected); i++)
            expect_within(spectrum[i], expected[i], 1e-6f);
    }
    assert_false(declare_job(&job, "fft", "serial/naive", "12", NULL));
}

TEST(memory_reads_each_word_as_often_as_it_claims) {
    uint32_t table[16];
    for (uint32_t i = 0; i < 16; i++)
        table[i] = 1u << i;
    for (const char *const *variant = WORDS("serial/naive", "openmp/naive"); *variant; variant++) {
        prepare("memory", *variant, "16", "reads=48");
        assert_int_equal(*(const uint32_t *)answer_for(table, sizeof table), 3 * 0xffff);
        assert_true(job.problem->bytes == 48 * 4);
    }
}

// The variants of memory each serve one `operation`, and skip the other.
static void expect_right_at_sizes_1_and_2(const char *backend) {
    for (const char *const *name = WORDS("saxpy", "mandelbrot", "sumsq", "grey", "median", "pi", "scan",
                                         "sort", "fft", "spmv", "memory", "histogram", "pipeline");
         *name; name++) {
        expect_status(SPEEDLAB("run", *name, "--only", backend, "--set", "sizes=1,2", "--check",
                               "--no-report", "--out", "out"),
                      0);
        SL_EACH (row, read_csv("out/results.csv"))
            if (!sl_same(sl_text(row, "status"), "ok") && !strstr(sl_text(row, "reason"), "built with") &&
                !strstr(sl_text(row, "reason"), "operation="))
                fail_msg("%s %s: %s", *name, sl_text(row, "variant"), sl_text(row, "reason"));
    }
}

TEST(no_cpu_variant_skips_sizes_1_and_2) {
    expect_right_at_sizes_1_and_2("serial,openmp");
}

TEST(no_gpu_variant_skips_sizes_1_and_2) {
    need_backend("cuda");
    expect_right_at_sizes_1_and_2("cuda");
}

TEST(memory_says_when_its_reads_touch_little_of_the_table) {
    assert_true(declare_job(&job, "memory", "serial/naive", "100000000", "stride=0"));
    assert_true(job.problem->touched_bytes == 8 * 128);
    assert_true(declare_job(&job, "memory", "serial/naive", "100000000", "stride=1"));
    assert_true(job.problem->touched_bytes >= 4e8);
}

TEST(gpu_variants_are_right_with_a_small_grid_and_odd_blocks) {
    need_backend("cuda");
    for (const char *const *name = WORDS("saxpy", "mandelbrot", "sumsq", "pi", "histogram", "pipeline");
         *name; name++)
        expect_status(SPEEDLAB("run", *name, "--check", "--no-report", "--out", "out", "--only", "cuda",
                               "--set", "grid_sizes=6", "--set", "block_sizes=49,96"),
                      0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(saxpy_scales_x_and_adds_it_to_y),
        IN_SCRATCH(mandelbrot_counts_the_steps_of_known_orbits),
        IN_SCRATCH(the_mandelbrot_set_has_its_known_area),
        IN_SCRATCH(apply_mandelbrot_writes_the_counts_or_a_picture),
        IN_SCRATCH(sumsq_is_exact_far_beyond_32_bits),
        IN_SCRATCH(the_sumsq_ladder_is_listed_in_order),
        IN_SCRATCH(pi_comes_near_pi),
        IN_SCRATCH(pi_throws_the_right_darts_on_both_sides_of_2_to_the_32),
        IN_SCRATCH(scan_includes_each_value_and_outgrows_32_bits),
        IN_SCRATCH(sort_orders_signed_keys_and_keeps_equal_ones),
        IN_SCRATCH(tuned_sort_orders_skewed_keys),
        IN_SCRATCH(spmv_patterns_have_their_entries_in_rising_columns),
        IN_SCRATCH(the_fft_check_accepts_the_definition_at_any_size),
        IN_SCRATCH(fft_is_forward_and_unscaled),
        IN_SCRATCH(memory_reads_each_word_as_often_as_it_claims),
        IN_SCRATCH(no_cpu_variant_skips_sizes_1_and_2),
        IN_SCRATCH(no_gpu_variant_skips_sizes_1_and_2),
        IN_SCRATCH(memory_says_when_its_reads_touch_little_of_the_table),
        IN_SCRATCH(gpu_variants_are_right_with_a_small_grid_and_odd_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
