// heat solves the stated scheme, for any number of steps and in colour, and its check sees a dropped step.
#include "support/pictures.h"
#include "support/support.h"

#include "api/speedlab_image.h"
#include "support/in_process.h"

#include <stdlib.h>

// Every case must be right, and none of the variant's may be skipped.
static const cJSON *run_spec(const char *backend, const char *variant, const char *keys) {
    need_backend(backend);
    write_text("spec.json",
               keep_text(sl_format("{\"algorithm\": \"heat\", \"backends\": \"%s/%s\", \"iterations\": 1, "
                                   "\"warmup\": 0, \"rounds\": 1, %s}",
                                   backend, variant, keys)));
    expect_status(SPEEDLAB("run", "spec.json", "--no-report", "--out", "out", "--require", backend), 0);
    return read_csv("out/results.csv");
}

#define EVERY_COUNT "\"sizes\": \"136x57\", \"params\": {\"steps\": \"1:40:1\"}"
#define IN_COLOUR                                                                                            \
    "\"inputs\": \"noise.ppm\", \"params\": {\"steps\": [1, 23], \"precision\": [\"f32\", \"f64\"]"

TEST(a_point_spreads_as_worked_out_by_hand) {
    need_images();
    write_text("point.pgm", "P2 3 2 255\n0 160 0\n0 0 0\n");
    expect_status(SPEEDLAB("apply", "heat", "point.pgm", "-o", "a.csv", "--set", "steps=2", "--set", "tau=1",
                           "--set", "h=2"),
                  0);
    assert_string_equal(read_text("a.csv"), "30,40,30\n20,20,20\n");
    // 2 u - v = 90 and 2 v - u = 0.
    write_text("pair.pgm", "P2 2 1 255\n90 0\n");
    expect_status(SPEEDLAB("apply", "heat", "pair.pgm", "-o", "b.csv", "--set", "steps=1", "--set", "tau=1",
                           "--set", "scheme=implicit"),
                  0);
    assert_string_equal(read_text("b.csv"), "60,30\n");
}

TEST(every_count_of_steps_is_right_on_the_cpu) {
    assert_int_equal(COUNT_ROWS(run_spec("openmp", "tuned", EVERY_COUNT ", \"threads\": 3"), "status", "ok"),
                     40);
    assert_int_equal(COUNT_ROWS(run_spec("serial", "naive", EVERY_COUNT), "status", "ok"), 40);
}

TEST(every_count_of_steps_is_right_on_the_gpu) {
    assert_int_equal(COUNT_ROWS(run_spec("cuda", "tuned", EVERY_COUNT), "status", "ok"), 40);
}

TEST(tiles_of_any_depth_meet_without_a_seam) {
    const char *keys =
        "\"sizes\": [\"1500x90\", \"1301x203\"], \"tile\": [1, 5, 16], \"params\": {\"steps\": 37}";
    run_spec("openmp", "tuned", keep_text(sl_format("%s, \"threads\": [1, 6]", keys)));
}

TEST(a_deep_tile_fits_the_narrowest_vectors) {
    setenv("SPEEDLAB_VECTORS", "base", 1);
    run_spec("openmp", "tuned",
             "\"sizes\": 1344, \"tile\": 168, \"params\": {\"steps\": 168, \"precision\": \"f64\"}");
    unsetenv("SPEEDLAB_VECTORS");
}

TEST(large_images_are_right_on_the_gpu) {
    run_spec("cuda", "tuned",
             "\"sizes\": [\"2400x1204\", \"2051x1500\"], \"params\": {\"steps\": 77, \"precision\": "
             "[\"f32\", \"f64\"]}");
}

TEST(channels_stay_apart_on_the_cpu) {
    write_noise("noise.ppm", 70, 33, 3);
    run_spec("openmp", "tuned", IN_COLOUR "}");
    run_spec("openmp", "naive", IN_COLOUR ", \"scheme\": [\"explicit\", \"implicit\"]}");
    run_spec("mpi", "naive", IN_COLOUR "}, \"ranks\": 2");
}

TEST(channels_stay_apart_on_the_gpu) {
    write_noise("noise.ppm", 70, 33, 3);
    for (const char *const *variant = WORDS("naive", "shared", "texture", "tuned"); *variant; variant++)
        run_spec("cuda", *variant, IN_COLOUR "}");
}

TEST(the_implicit_scheme_takes_any_tau) {
    write_noise("noise.ppm", 41, 29, 3);
    run_spec("serial", "naive",
             "\"inputs\": \"noise.ppm\", \"params\": {\"scheme\": \"implicit\", \"steps\": 2, \"precision\": "
             "[\"f32\", "
             "\"f64\"], \"tau\": [1e-9, 0.3, 100, 101, 1e6, 1e12]}");
}

TEST(the_colour_of_transparent_pixels_stays_hidden) {
    need_images();
    static const sl_algorithm reader = {.name = "reader", .settings_size = 1};
    sl_problem *files = sl_problem_new(&reader, &(sl_case){0});
    sl_image image = {2, 1, 4, SL_UINT8, (uint8_t[]){200, 0, 0, 255, 0, 255, 0, 0}};
    assert_true(sl_image_write(files, "in.png", &image));
    expect_status(SPEEDLAB("apply", "heat", "in.png", "-o", "out.png", "--set", "steps=1"), 0);
    assert_true(sl_image_read(files, "out.png", &image));
    assert_memory_equal(image.pixels, ((float[]){200, 0, 0, 204, 200, 0, 0, 51}), 8 * sizeof(float));
    sl_problem_free(files);
}

TEST(filtering_takes_out_both_kinds_of_noise) {
    need_images();
    const cJSON *rows = run_spec(
        "serial", "naive",
        "\"sizes\": 200, \"params\": {\"steps\": 4, \"noise\": [\"none\", \"additive\", \"salt-pepper\"]}");
    assert_true(isnan(cell_number(ROW(rows, "noise", "none"), "psnr")));
    // A deviation of a tenth of white is 20 dB; clipping at black takes a little off the noise.
    expect_within(cell_number(ROW(rows, "noise", "additive"), "noisy_psnr"), 20.5, 0.5);
    for (const char *const *noise = WORDS("additive", "salt-pepper"); *noise; noise++) {
        const cJSON *row = ROW(rows, "noise", *noise);
        assert_true(cell_number(row, "psnr") > cell_number(row, "noisy_psnr") + 3);
    }
}

enum { RESULT = 1, EXPECTED }; // among the buffers of heat

static sl_problem *prepared(const sl_algorithm *heat, int steps) {
    SL_LOCAL_POOL(pool);
    sl_case c = parse_case(
        pool,
        sl_pool_format(
            pool,
            "\"size\": \"385x288\", \"params\": {\"steps\": %d, \"tau\": 0.2, \"h\": 1, \"noise\": \"none\"}",
            steps));
    sl_problem *problem = sl_problem_new(heat, &c);
    assert_true(heat->declare(problem) && sl_problem_prepare(problem, NULL, &(sl_error){0}));
    return problem;
}

static bool passes_as(const sl_algorithm *heat, sl_problem *problem, const sl_problem *answer) {
    for (int64_t i = 0; i < sl_count(&problem->buffers[RESULT]); i++)
        ((float *)problem->buffers[RESULT].data)[i] =
            (float)((const double *)answer->buffers[EXPECTED].data)[i];
    return heat->check(problem);
}

TEST(the_check_sees_dropped_steps) {
    const sl_algorithm *heat = sl_load_algorithm((sl_lookup){.algorithm = "heat"}, &(sl_error){0});
    assert_non_null(heat);
    static const int counts[][2] = {{40, 39}, {500, 499}, {10000, 9980}};
    for (size_t i = 0; i < SL_LENGTH(counts); i++) {
        sl_problem *problem = prepared(heat, counts[i][0]), *short_of_it = prepared(heat, counts[i][1]);
        assert_true(passes_as(heat, problem, problem));
        assert_false(passes_as(heat, problem, short_of_it));
        sl_problem_free(problem);
        sl_problem_free(short_of_it);
    }
}

int main(void) {
    // Idle threads that spin make this crawl where other tests share the cores.
    setenv("OMP_WAIT_POLICY", "passive", 1);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_point_spreads_as_worked_out_by_hand),
        IN_SCRATCH(every_count_of_steps_is_right_on_the_cpu),
        IN_SCRATCH(every_count_of_steps_is_right_on_the_gpu),
        IN_SCRATCH(tiles_of_any_depth_meet_without_a_seam),
        IN_SCRATCH(a_deep_tile_fits_the_narrowest_vectors),
        IN_SCRATCH(large_images_are_right_on_the_gpu),
        IN_SCRATCH(channels_stay_apart_on_the_cpu),
        IN_SCRATCH(channels_stay_apart_on_the_gpu),
        IN_SCRATCH(the_implicit_scheme_takes_any_tau),
        IN_SCRATCH(the_colour_of_transparent_pixels_stays_hidden),
        IN_SCRATCH(filtering_takes_out_both_kinds_of_noise),
        IN_SCRATCH(the_check_sees_dropped_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
