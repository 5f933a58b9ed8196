// Reading the CPU's power from its energy counters.
#include "support/made_up.h"

#include "backends/host/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Counters as Linux lays them out: two packages, the cores inside the first, and the first once more.
static const struct {
    const char *folder, *name;
    double watts;
} ZONES[] = {{"intel-rapl:0", "package-0\n", 30},
             {"intel-rapl:1", "package-1\n", 70},
             {"intel-rapl:0:0", "core\n", 5000},
             {"intel-rapl-mmio:0", "package-0\n", 5000}};
static const double RANGE = 1e12;

static void write_zone(size_t zone, const char *file, const char *text) {
    write_text("new", text);
    assert_int_equal(rename("new", keep_text(sl_format("%s/%s", ZONES[zone].folder, file))), 0);
}

// The counters wrap around a quarter of a second after `start`.
static bool advance_counters(void *start) {
    double seconds = sl_now() - *(double *)start - 0.25;
    for (size_t i = 0; i < SL_LENGTH(ZONES); i++)
        write_zone(i, "energy_uj",
                   sl_word_of("%.0f\n", fmod(RANGE + 1e6 * ZONES[i].watts * seconds, RANGE)).text);
    usleep(5000);
    return true;
}

static bool do_nothing(void *context) {
    (void)context;
    usleep(5000);
    return true;
}

TEST(power_is_the_sum_of_the_packages_even_if_a_counter_wraps) {
    setenv("SPEEDLAB_POWERCAP", ".", 1);
    for (size_t i = 0; i < SL_LENGTH(ZONES); i++) {
        assert_true(sl_make_folders(ZONES[i].folder, &(sl_error){0}));
        write_zone(i, "name", ZONES[i].name);
        write_zone(i, "max_energy_range_uj", sl_word_of("%.0f\n", RANGE).text);
    }
    double start = sl_now();
    advance_counters(&start);
    double watts = sl_cpu_watts(advance_counters, &start, 0.6);
    assert_true(watts > 72 && watts < 200);
    // A counter that stands still, as in some virtual machines, is no reading of zero.
    assert_true(isnan(sl_cpu_watts(do_nothing, NULL, 0)));
    unsetenv("SPEEDLAB_POWERCAP");
}

TEST(an_unreadable_counter_leaves_the_cells_empty) {
    setenv("SPEEDLAB_POWERCAP", ".", 1);
    expect_status(SPEEDLAB("run", "matadd", "--only", "serial", "--set", "sizes=50", "--set", "iterations=1",
                           "--set", "energy=true", "--set", "price=2", "--no-report", "--out", "out"),
                  0);
    unsetenv("SPEEDLAB_POWERCAP");
    const cJSON *row = sl_first(read_csv("out/results.csv"));
    assert_string_equal(sl_text(row, "joules"), "");
    assert_string_equal(sl_text(row, "gflops_per_watt"), "");
    expect_near(cell_number(row, "gflops_per_price"), cell_number(row, "gflops") / 2);
}

// Leaving the key out means something else: that the worker decides.
TEST(a_request_not_to_measure_power_reaches_the_worker) {
    sl_request sent = sl_request_to(SL_RUN_ROUND), received;
    sent.subject.measure.energy = sl_flag_value(false);
    read_struct(&sl_request_schema, keep_json(sl_schema_write(&sl_request_schema, &sent)), &received);
    assert_true(sl_same_value(received.subject.measure.energy, sl_flag_value(false)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(power_is_the_sum_of_the_packages_even_if_a_counter_wraps),
        IN_SCRATCH(an_unreadable_counter_leaves_the_cells_empty),
        IN_SCRATCH(a_request_not_to_measure_power_reaches_the_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
