// register finds the thesis's transform and large turns of users' shapes, and says so when it finds no fit.
#include "support/drawings.h"

#include <stdlib.h>
#include <unistd.h>

// The letter F, as the image S for which S(A(p)) is the upright letter at p.
typedef struct {
    int width, height;
    double theta, scale, tx, ty;
    bool dark, mirrored, dirty;
} letter;

static const letter UPRIGHT = {.width = 120, .height = 100, .scale = 1};

static int paint_letter(const void *context, int column, int row) {
    const letter *f = context;
    double u = column - (f->width - 1) / 2.0 - f->tx, v = row - (f->height - 1) / 2.0 - f->ty;
    double x = f->scale * (u * cos(f->theta) - v * sin(f->theta)) * (f->mirrored ? -1 : 1);
    double y = f->scale * (u * sin(f->theta) + v * cos(f->theta));
    bool inside =
        x > -24 && y > -36 && y < 36 && (x < -6 || (y < -20 && x < 28) || (fabs(y - 2) < 8 && x < 14));
    bool speck = f->dirty && column % 60 < 2 && row % 50 < 2 && column > 2 && row > 2;
    return (inside || speck) != f->dark ? 240 : 20;
}

static void draw_letter(const char *path, letter f) {
    draw_pgm(path, f.width, f.height, paint_letter, &f);
}

static void expect_found(letter moving, const char *variant, const char *setting) {
    draw_letter("d.pgm", UPRIGHT);
    draw_letter("s.pgm", moving);
    outcome result = SPEEDLAB("apply", "register", "d.pgm", "s.pgm", "-o", "aligned.csv", "--json", "--only",
                              variant, "--set", setting);
    expect_status(result, 0);
    const cJSON *found = keep_json(cJSON_Parse(result.out));
    expect_within(sl_number(found, "theta"), moving.theta, 0.02);
    expect_within(sl_number(found, "scale") / moving.scale, 1, 0.02);
    expect_within(sl_number(found, "tx"), moving.tx, 0.7);
    expect_within(sl_number(found, "ty"), moving.ty, 0.7);
}

static void expect_the_thesis_transform(const char *variants, const char *sizes, const char *pyramid,
                                        int cases) {
    expect_status(SPEEDLAB("run", "register", "--no-report", "--out", "out", "--only", variants, "--set",
                           sizes, "--set", pyramid, "--set", "iterations=1", "--set", "warmup=0", "--set",
                           "rounds=1"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    assert_int_equal(COUNT_ROWS(rows, "status", "ok"), cases);
    SL_EACH (row, rows) {
        double of_thesis = cell_number(row, "size") / 512;
        expect_within(cell_number(row, "theta"), -0.2, 0.015);
        expect_within(cell_number(row, "scale"), 0.8, 0.008);
        expect_within(cell_number(row, "tx"), 40 * of_thesis, 0.5);
        expect_within(cell_number(row, "ty"), -100 * of_thesis, 0.5);
        assert_true(cell_number(row, "iteration_s") > 0);
        assert_true((cell_number(row, "coarse_iterations") > 0) == sl_same(sl_text(row, "pyramid"), "true"));
    }
}

TEST(descent_finds_the_thesis_transform_and_the_pyramid_saves_iterations) {
    expect_the_thesis_transform("serial/naive", "sizes=128", "pyramid=false,true", 2);
    const cJSON *rows = read_csv("out/results.csv");
    assert_true(cell_number(ROW(rows, "pyramid", "true"), "solver_iterations") <
                cell_number(ROW(rows, "pyramid", "false"), "solver_iterations"));
}

TEST(gauss_newton_finds_it_in_a_few_iterations) {
    expect_the_thesis_transform("openmp/tuned", "sizes=128,512,1001", "pyramid=false,true", 6);
    SL_EACH (row, read_csv("out/results.csv"))
        assert_true(cell_number(row, "solver_iterations") <= 12);
}

TEST(each_level_of_the_pyramid_gives_its_result) {
    expect_the_thesis_transform("openmp/tuned", "sizes=256", "pyramid=false,true", 2);
    const cJSON *rows = read_csv("out/results.csv"), *row = ROW(rows, "pyramid", "true");
    assert_true(isnan(cell_number(ROW(rows, "pyramid", "false"), "half_theta")));
    expect_within(cell_number(row, "quarter_iterations") + cell_number(row, "half_iterations"),
                  cell_number(row, "coarse_iterations"), 0);
    expect_within(cell_number(row, "quarter_theta"), -0.2, 0.05);
    expect_within(cell_number(row, "quarter_ty"), -50, 2);
    expect_within(cell_number(row, "half_scale"), 0.8, 0.02);
    expect_within(cell_number(row, "half_tx"), 20, 1);
    assert_true(cell_number(row, "quarter_theta") != cell_number(row, "half_theta"));
}

// A square, which may have a dot 9 pixels from its side.
static int paint_square(const void *has_dot, int x, int y) {
    return (abs(x - 50) <= 20 && abs(y - 50) <= 20) || (has_dot && x == 79 && y == 50) ? 240 : 20;
}

TEST(the_maps_differ_by_the_distance_of_what_only_one_image_has) {
    need_image_reader();
    draw_pgm("d.pgm", 101, 101, paint_square, NULL);
    for (int has_dot = 0; has_dot < 2; has_dot++) {
        draw_pgm("s.pgm", 101, 101, paint_square, has_dot ? "" : NULL);
        outcome result =
            SPEEDLAB("apply", "register", "d.pgm", "s.pgm", "-o", "out.csv", "--json", "--set", "delta=2");
        expect_status(result, 0);
        expect_within(sl_number(keep_json(cJSON_Parse(result.out)), "map_difference"), 9 * has_dot, has_dot);
    }
}

TEST(the_gpu_finds_it_at_the_thesis_size) {
    need_backend("cuda");
    expect_the_thesis_transform("cuda", "sizes=512", "pyramid=false,true", 4);
}

TEST(a_tolerance_ends_the_search_early) {
    expect_status(SPEEDLAB("run", "register", "--check", "--no-report", "--out", "out", "--only",
                           "openmp/tuned", "--set", "sizes=512", "--set", "tolerance=0,12000", "--set",
                           "pyramid=false"),
                  0);
    const cJSON *rows = read_csv("out/results.csv"), *loose = ROW(rows, "tolerance", "12000");
    assert_true(cell_number(loose, "solver_iterations") <
                cell_number(ROW(rows, "tolerance", "0"), "solver_iterations"));
}

TEST(a_search_that_is_cut_short_is_wrong) {
    expect_status(SPEEDLAB("run", "register", "--check", "--no-report", "--out", "out", "--only", "serial",
                           "--set", "sizes=64", "--set", "max_iterations=2", "--set", "pyramid=false"),
                  1);
    expect_contains(sl_text(ROW(read_csv("out/results.csv"), "status", "wrong"), "reason"),
                    "raise `max_iterations`");
}

// Three iterations end between one and five pixels from the answer.
TEST(a_tolerance_that_is_never_reached_does_not_loosen_the_check) {
    expect_status(SPEEDLAB("run", "register", "--check", "--no-report", "--out", "out", "--only",
                           "openmp/tuned", "--set", "sizes=512", "--set", "max_iterations=3", "--set",
                           "tolerance=1", "--set", "pyramid=false"),
                  1);
    expect_contains(sl_text(ROW(read_csv("out/results.csv"), "status", "wrong"), "reason"),
                    "1 is allowed; raise `max_iterations`");
}

// The seed picks the fault: none, each number off by about 1.5 pixels at the edge, NaN, or never written.
TEST(the_check_catches_one_spoilt_number) {
    write_text("serial_spoilt.c",
               "#include \"register.h\"\n"
               "static void run(sl_call *call) {\n"
               "    double *a = call->data[POSE], poison = a[3];\n"
               "    int fault = (int)call->problem->seed - 1;\n"
               "    *(pose *)a = (pose){-0.2, 0.8, 10, -25};\n"
               "    a[(fault + 3) % 4] += (double[]){0, 0.045, 0.035, 1.5, 1.5, NAN, 0}[fault];\n"
               "    a[3] = fault == 6 ? poison : a[3];\n"
               "}\nSL_VARIANT(.run = run);\n");
    for (int seed = 1; seed <= 7; seed++)
        assert_string_equal(sl_text(run_spoilt("register", "\"sizes\": 128", seed), "status"),
                            seed == 1 ? "ok" : "wrong");
}

TEST(any_turn_is_found_between_files_of_different_sizes) {
    need_image_reader();
    expect_found((letter){150, 170, M_PI / 3, 0.7, 9, -12}, "tuned", "pyramid=false");
    expect_found((letter){90, 81, -2.9, 1.4, -5, 3}, "tuned", "pyramid=true");
    expect_found((letter){110, 110, 1.9, 1.1, 4, 6}, "openmp/naive", "pyramid=true");
}

TEST(a_dark_shape_on_light_paper_needs_no_setting) {
    need_image_reader();
    expect_found((letter){130, 130, M_PI / 3, 0.9, 3, 2, .dark = true}, "tuned", "pyramid=false");
}

TEST(specks_and_a_cut_off_corner_do_not_move_the_answer) {
    need_image_reader();
    expect_found((letter){260, 220, -1, 0.8, 20, 10, .dirty = true}, "tuned", "pyramid=false");
    expect_found((letter){100, 100, 0.8, 1, 14, 0}, "tuned", "pyramid=false");
}

static int paint_scratches(const void *context, int x, int y) {
    (void)context;
    return (x == 20 && y > 10) || (y == 10 && x > 20) ? 0 : 255;
}

TEST(the_pyramid_leaves_out_sizes_at_which_a_shape_has_no_boundary) {
    need_image_reader();
    draw_pgm("d.pgm", 64, 64, paint_scratches, NULL);
    outcome result = SPEEDLAB("apply", "register", "d.pgm", "d.pgm", "--json", "--set", "invert=false",
                              "--set", "pyramid=true");
    expect_status(result, 0);
    assert_true(sl_number(keep_json(cJSON_Parse(result.out)), "coarse_iterations") == 0);
}

TEST(the_aligned_image_is_the_moving_one_in_the_fixed_frame) {
    need_image_reader();
    expect_found((letter){150, 170, 2, 0.7, 9, -12}, "tuned", "pyramid=false");
    SL_AUTO double *aligned = read_grid("aligned.csv", UPRIGHT.width, UPRIGHT.height);
    int differing = 0;
    for (int pixel = 0; pixel < UPRIGHT.width * UPRIGHT.height; pixel++)
        differing +=
            fabs(aligned[pixel] - paint_letter(&UPRIGHT, pixel % UPRIGHT.width, pixel / UPRIGHT.width)) > 110;
    assert_in_range(differing, 0, 40);
}

TEST(a_mirror_image_has_no_fit_and_harms_no_file) {
    need_image_reader();
    draw_letter("d.pgm", UPRIGHT);
    draw_letter("s.pgm", (letter){120, 100, .scale = 1, .mirrored = true});
    write_text("aligned.png", "mine");
    outcome result = SPEEDLAB("apply", "register", "d.pgm", "s.pgm", "-o", "aligned.png", "--json");
    expect_status(result, 1);
    expect_contains(result.err, "no fit found");
    assert_string_equal(read_text("aligned.png"), "mine");
}

TEST(a_blank_image_is_refused_by_name) {
    need_image_reader();
    draw_letter("d.pgm", UPRIGHT);
    for (int dark = 0; dark < 2; dark++) {
        draw_letter("blank.pgm", (letter){20, 20, .scale = 1, .tx = 500, .dark = dark});
        outcome result = SPEEDLAB("apply", "register", "d.pgm", "blank.pgm", "-o", "aligned.png");
        expect_status(result, 2);
        expect_contains(result.err, "blank.pgm has no foreground");
        assert_int_not_equal(access("aligned.png", F_OK), 0);
    }
}

TEST(sizes_outside_the_limits_are_refused) {
    outcome result = SPEEDLAB("run", "register", "--out", "out", "--set", "sizes=39");
    expect_status(result, 2);
    expect_contains(result.err, "at least 40 pixels");
    result = SPEEDLAB("run", "register", "--out", "out", "--set", "sizes=32768x64");
    expect_status(result, 2);
    expect_contains(result.err, "over the limit of 32767");
}

int main(void) {
    setenv("OMP_WAIT_POLICY", "passive", 1);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(descent_finds_the_thesis_transform_and_the_pyramid_saves_iterations),
        IN_SCRATCH(gauss_newton_finds_it_in_a_few_iterations),
        IN_SCRATCH(each_level_of_the_pyramid_gives_its_result),
        IN_SCRATCH(the_maps_differ_by_the_distance_of_what_only_one_image_has),
        IN_SCRATCH(the_gpu_finds_it_at_the_thesis_size),
        IN_SCRATCH(a_tolerance_ends_the_search_early),
        IN_SCRATCH(a_search_that_is_cut_short_is_wrong),
        IN_SCRATCH(a_tolerance_that_is_never_reached_does_not_loosen_the_check),
        IN_SCRATCH(the_check_catches_one_spoilt_number),
        IN_SCRATCH(any_turn_is_found_between_files_of_different_sizes),
        IN_SCRATCH(a_dark_shape_on_light_paper_needs_no_setting),
        IN_SCRATCH(specks_and_a_cut_off_corner_do_not_move_the_answer),
        IN_SCRATCH(the_pyramid_leaves_out_sizes_at_which_a_shape_has_no_boundary),
        IN_SCRATCH(the_aligned_image_is_the_moving_one_in_the_fixed_frame),
        IN_SCRATCH(a_mirror_image_has_no_fit_and_harms_no_file),
        IN_SCRATCH(a_blank_image_is_refused_by_name),
        IN_SCRATCH(sizes_outside_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
