// distance gives exact values for users' files, at any length of side, and refuses what has none.
#include "support/drawings.h"

#include <stdlib.h>

static int corner_dot(const void *context, int x, int y) {
    (void)context;
    return x == 0 && y == 0 ? 255 : 0;
}

static int flat(const void *level, int x, int y) {
    (void)x;
    (void)y;
    return *(const int *)level;
}

// A ring that runs off the left edge, and scattered dots.
static int ring_and_dots(const void *context, int x, int y) {
    (void)context;
    double radius = hypot(x - 9, y - 31);
    return (radius > 5 && radius < 16) || (x * 7 + y * y * 13) % 211 == 0 ? 200 : 60;
}

enum { WIDTH = 53, HEIGHT = 70 };

static bool is_bright(int x, int y) {
    return x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT || ring_and_dots(NULL, x, y) > 127;
}

// The definition, word for word.
static double by_definition(int x, int y, bool is_signed) {
    double least = INFINITY;
    for (int v = 0; v < HEIGHT; v++)
        for (int u = 0; u < WIDTH; u++) {
            double square = (u - x) * (u - x) + (v - y) * (v - y);
            if (square < least && is_bright(u, v) &&
                !(is_signed && is_bright(u - 1, v) && is_bright(u + 1, v) && is_bright(u, v - 1) &&
                  is_bright(u, v + 1)))
                least = square;
        }
    return is_signed && !is_bright(x, y) ? -sqrt(least) : sqrt(least);
}

// `apply` writes only what passed the check, so this holds the check's own transform to the definition too.
TEST(brute_force_and_the_check_both_follow_the_definition) {
    need_image_reader();
    draw_pgm("ring.pgm", WIDTH, HEIGHT, ring_and_dots, NULL);
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        expect_status(SPEEDLAB("apply", "distance", "ring.pgm", "-o", "map.csv", "--only", "serial/brute",
                               "--set", is_signed ? "signed=true" : "signed=false"),
                      0);
        SL_AUTO double *map = read_grid("map.csv", WIDTH, HEIGHT);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            assert_true(map[pixel] == by_definition(pixel % WIDTH, pixel / WIDTH, is_signed));
    }
}

static void expect_distances_from_corner(int width, int height, const char *variant) {
    draw_pgm("dot.pgm", width, height, corner_dot, NULL);
    expect_status(SPEEDLAB("apply", "distance", "dot.pgm", "-o", "map.csv", "--only", variant), 0);
    SL_AUTO double *map = read_grid("map.csv", width, height);
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++)
            assert_true(map[y * width + x] == sqrt((double)(x * x + y * y)));
}

TEST(a_long_image_is_exact_where_floats_are_not) {
    need_image_reader();
    expect_distances_from_corner(5000, 2, "tuned");
    expect_distances_from_corner(2, 5000, "serial/rings");
}

TEST(squares_are_exact_on_either_side_of_31_bits_and_beyond_32) {
    need_image_reader();
    expect_distances_from_corner(46341, 2, "tuned");
    expect_distances_from_corner(46342, 2, "tuned");
    expect_distances_from_corner(2, 70000, "tuned");
}

static void expect_all_ok(const char *variant, const char *sizes, const char *specks, int cases) {
    expect_status(SPEEDLAB("run", "distance", "--check", "--no-report", "--out", "out", "--only", variant,
                           "--set", sizes, "--set", "signed=false,true", "--set", specks),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), cases);
}

TEST(the_tuned_cpu_variant_is_right_on_long_and_on_large_images) {
    expect_all_ok("openmp/tuned", "sizes=200000x3,3x200000,40000x34,801x700", "specks=0,0.0005", 16);
}

TEST(the_tuned_gpu_variant_is_right_on_long_and_on_large_images) {
    need_backend("cuda");
    expect_all_ok("cuda/tuned", "sizes=200000x3,3x200000,23000x34,23001x34,4099x1025", "specks=0,0.0005", 20);
    expect_all_ok("cuda/tuned", "sizes=8192", "specks=0", 2);
}

TEST(rings_are_right_with_64_bit_squares) {
    expect_all_ok("serial/rings", "sizes=50000x2", "specks=0.05", 2);
}

// The seed picks the fault: none, off by one, the wrong sign, or never written.
TEST(the_check_catches_one_spoilt_pixel) {
    write_text("serial_spoilt.c",
               "#include \"distance.h\"\n#include \"search_on_cpu.h\"\n"
               "static void run(sl_call *call) {\n"
               "    int32_t *last = (int32_t *)call->data[SQUARES] + 30 * 20 - 1, poison = *last;\n"
               "    search_on_cpu(RINGS, map_of(call), call->workspace);\n"
               "    *last = (int32_t[]){*last, *last + 1, -*last, poison}[call->problem->seed - 1];\n"
               "}\nSL_VARIANT(.workspace = room_for_sites, .run = run);\n");
    for (int seed = 1; seed <= 4; seed++) {
        const cJSON *row =
            run_spoilt("distance", "\"sizes\": \"30x20\", \"params\": {\"signed\": true}", seed);
        assert_string_equal(sl_text(row, "status"), seed == 1 ? "ok" : "wrong");
        if (seed > 1)
            expect_contains(sl_text(row, "reason"), "row 19, column 29");
    }
}

TEST(working_memory_is_within_four_times_the_data) {
    expect_status(SPEEDLAB("run", "distance", "--check", "--no-report", "--out", "out", "--only", "tuned",
                           "--set", "sizes=5000x2,2x5000,30000x2,300", "--set", "signed=true", "--set",
                           "threads=4"),
                  0);
    int planned = 0;
    SL_EACH (entry, sl_get(keep_json(cJSON_Parse(read_text("out/run.json"))), "cases")) {
        const cJSON *plan = sl_get(entry, "plan");
        if (sl_get(plan, "skip"))
            continue;
        assert_true(sl_number(plan, "workspace_bytes") <= 4 * sl_number(plan, "data_bytes"));
        planned++;
    }
    assert_true(planned >= 4);
}

TEST(threshold_and_invert_choose_the_foreground) {
    need_image_reader();
    write_text("row.pgm", "P2 5 1 255 0 100 127 128 255\n");
    static const struct {
        const char *setting;
        double distances[5];
    } cases[] = {{"invert=false", {3, 2, 1, 0, 0}},
                 {"invert=true", {0, 0, 0, 1, 2}},
                 {"threshold=200", {4, 3, 2, 1, 0}},
                 {"signed=true", {-3, -2, -1, 0, 1}}};
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        expect_status(SPEEDLAB("apply", "distance", "row.pgm", "-o", "map.csv", "--set", cases[i].setting),
                      0);
        SL_AUTO double *map = read_grid("map.csv", 5, 1);
        assert_memory_equal(map, cases[i].distances, sizeof cases[i].distances);
    }
}

TEST(a_picture_runs_from_black_at_the_shape_to_white_at_the_farthest_pixel) {
    need_image_reader();
    draw_pgm("dot.pgm", 600, 1, corner_dot, NULL);
    outcome result = SPEEDLAB("apply", "distance", "dot.pgm", "-o", "map.png", "--json");
    expect_status(result, 0);
    assert_true(sl_number(keep_json(cJSON_Parse(result.out)), "max_distance") == 599);
    // The picture's bright half is the far half of the row.
    expect_status(SPEEDLAB("apply", "distance", "map.png", "-o", "map.csv"), 0);
    SL_AUTO double *map = read_grid("map.csv", 600, 1);
    assert_true(map[0] == 300 && map[599] == 0);
}

TEST(nothing_to_measure_to_is_refused_and_harms_no_file) {
    need_image_reader();
    draw_pgm("black.pgm", 9, 9, flat, &(int){0});
    draw_pgm("white.pgm", 9, 9, flat, &(int){255});
    write_text("map.csv", "mine");
    outcome result = SPEEDLAB("apply", "distance", "black.pgm", "-o", "map.csv");
    expect_status(result, 2);
    expect_contains(result.err, "black.pgm has no foreground");
    result = SPEEDLAB("apply", "distance", "white.pgm", "-o", "map.csv", "--set", "signed=true");
    expect_status(result, 2);
    expect_contains(result.err, "no boundary");
    assert_string_equal(read_text("map.csv"), "mine");
}

TEST(a_side_over_the_limit_is_refused) {
    outcome result = SPEEDLAB("run", "distance", "--out", "out", "--set", "sizes=3000000000x1");
    expect_status(result, 2);
    expect_contains(result.err, "over the limit of 67108864");
}

int main(void) {
    setenv("OMP_WAIT_POLICY", "passive", 1);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(brute_force_and_the_check_both_follow_the_definition),
        IN_SCRATCH(a_long_image_is_exact_where_floats_are_not),
        IN_SCRATCH(squares_are_exact_on_either_side_of_31_bits_and_beyond_32),
        IN_SCRATCH(the_tuned_cpu_variant_is_right_on_long_and_on_large_images),
        IN_SCRATCH(the_tuned_gpu_variant_is_right_on_long_and_on_large_images),
        IN_SCRATCH(rings_are_right_with_64_bit_squares),
        IN_SCRATCH(the_check_catches_one_spoilt_pixel),
        IN_SCRATCH(working_memory_is_within_four_times_the_data),
        IN_SCRATCH(threshold_and_invert_choose_the_foreground),
        IN_SCRATCH(a_picture_runs_from_black_at_the_shape_to_white_at_the_farthest_pixel),
        IN_SCRATCH(nothing_to_measure_to_is_refused_and_harms_no_file),
        IN_SCRATCH(a_side_over_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
