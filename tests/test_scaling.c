// Strong and weak scaling over threads and ranks, in tables and charts.
#include "support/reports.h"

static double plotted(const char *chart, const char *name, const char *count) {
    return cell_number(
        ROW(read_csv(keep_text(sl_format("run/charts/%s.csv", chart))), "name", name, "x", count), "y");
}

static outcome report_on(const char *more, const char *cases) {
    make_up_run("run", more ? json_of(more) : NULL, NULL, json_of(cases));
    outcome result = REPORT("run");
    expect_status(result, 0);
    return result;
}

TEST(a_hybrid_run_gets_no_credit_for_its_other_count) {
    report_on(NULL, "[{'variant': 'mpi/naive', 'ranks': 1, 'threads': 1, 's': 8},"
                    " {'variant': 'mpi/naive', 'ranks': 2, 'threads': 1, 's': 5},"
                    " {'variant': 'mpi/naive', 'ranks': 8, 'threads': 1, 's': 1},"
                    " {'variant': 'mpi/naive', 'ranks': 2, 'threads': 4, 's': 2}]");
    expect_within(plotted("scaling-ranks", "mpi/naive", "2"), 1.6, 1e-6);
    expect_within(plotted("scaling-threads", "mpi/naive, 2 ranks", "4"), 2.5, 1e-6);
}

TEST(each_size_has_a_curve_and_each_first_count_an_ideal) {
    report_on(NULL,
              "[{'variant': 'mpi/naive', 'ranks': 1, 's': 1}, {'variant': 'mpi/naive', 'ranks': 4, 's': 0.5},"
              " {'variant': 'mpi/naive', 'size': '900', 'work': 1e9, 'ranks': 2, 's': 9, 'upload': 1},"
              " {'variant': 'mpi/naive', 'size': '900', 'work': 1e9, 'ranks': 4, 's': 5, 'upload': 3}]");
    expect_within(plotted("scaling-ranks", "mpi/naive, size 100", "4"), 2, 1e-6);
    expect_within(plotted("scaling-ranks", "mpi/naive, size 900", "4"), 1.25, 1e-6);
    expect_within(plotted("scaling-ranks-compute", "mpi/naive, size 900", "4"), 1.8, 1e-6);
    expect_within(plotted("scaling-ranks", "ideal from 1", "4"), 4, 0);
    expect_within(plotted("scaling-ranks", "ideal from 2", "4"), 2, 0);
    assert_false(sl_exists("run/charts/weak-scaling-ranks.csv"));
}

TEST(the_roof_over_several_gpus_is_that_of_them_all) {
    report_on("{'ceilings': {'mpi-cuda': {'memory_gbps': 1000, 'f32_gflops': 10000}},"
              " 'backends': {'mpi-cuda': {'devices': [{}, {}]}}}",
              "[{'variant': 'mpi-cuda/naive', 'ranks': 2, 's': 1}]");
    expect_within(plotted("roofline", "mpi-cuda f32 roof of 2 GPUs", "10"), 20000, 1e-6);
}

TEST(weak_scaling_allows_for_sizes_that_grow_unevenly) {
    outcome result =
        report_on(NULL, "[{'variant': 'mpi/naive', 'ranks': 1, 'size': '10', 'work': 1e6, 's': 1},"
                        " {'variant': 'mpi/naive', 'ranks': 4, 'size': '30', 'work': 3e6, 's': 1.5}]");
    expect_within(plotted("weak-scaling-ranks", "mpi/naive", "4"), 0.5, 1e-6);
    expect_contains(read_text("run/tables/weak-scaling-ranks.md"), "| 4 | 30 | 1.500 s | 1.500 s | 50% |");
    expect_contains(result.out, "an efficiency of 50% from 1 to 4 ranks");
    expect_contains(read_text("run/charts/time-total.gp"), "the ranks change");
}

TEST(weak_scaling_needs_no_work_model) {
    report_on(NULL, "[{'variant': 'mpi/naive', 'ranks': 1, 'size': '10', 'work': 0, 's': 1},"
                    " {'variant': 'mpi/naive', 'ranks': 2, 'size': '20', 'work': 0, 's': 1.25}]");
    expect_within(plotted("weak-scaling-ranks", "mpi/naive", "2"), 0.8, 1e-6);
}

TEST(one_run_can_hold_both_kinds) {
    cJSON *cases = json_of("[]");
    for (int ranks = 1; ranks <= 4; ranks *= 2) {
        add_made_up_case(cases, "{'variant': 'mpi/naive', 'ranks': %d, 'size': '10', 'work': 10, 's': %g}",
                         ranks, 1.0 / ranks);
        if (ranks > 1)
            add_made_up_case(cases,
                             "{'variant': 'mpi/naive', 'ranks': %d, 'size': '%d0', 'work': %d0, 's': 2}",
                             ranks, ranks, ranks);
    }
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    expect_within(plotted("scaling-ranks", "mpi/naive", "4"), 4, 1e-6);
    expect_within(plotted("weak-scaling-ranks", "mpi/naive", "4"), 0.5, 1e-6);
    expect_contains(read_text("run/tables/sweep-mpi-naive.md"), "| 40 | 4 | 2.000 s | 2.000 s |  |  |");
}

TEST(only_ranks_that_outnumber_the_cores_of_all_hosts_are_called_crowded) {
    const char *cases =
        "[{'variant': 'mpi/naive', 'ranks': 8, 's': 2}, {'variant': 'mpi/naive', 'ranks': 16, 's': 1}]";
    expect_contains(report_on(NULL, cases).out, "its 16 threads or ranks share 8 cores");
    expect_contains(read_text("run/charts/scaling-ranks.gp"), "shared from 16 ranks on");
    expect_lacks(report_on("{'hosts': {'count': 2, 'cores': 16}}", cases).out, "share 8 cores");
}

TEST(a_long_sweep_of_ranks_keeps_every_line) {
    cJSON *cases = json_of("[]");
    for (int ranks = 1; ranks <= 32; ranks++)
        add_made_up_case(cases, "{'variant': 'mpi/naive', 'ranks': %d, 's': %g}", ranks, 1.0 / ranks);
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    assert_int_equal(occurrences(read_text("run/tables/sweep-mpi-naive.md"), "| 100% |"), 32);
}

TEST(what_a_heading_says_of_shared_cores_holds_for_every_curve) {
    cJSON *cases = json_of("[]");
    for (int i = 0; i < 9; i++)
        add_made_up_case(cases, "{'variant': 'mpi/naive', 'threads': %d, 'ranks': %d, 's': 1}", 1 << i / 3,
                         1 << i % 3);
    make_up_run("small", json_of("{'machine': {'usable_cores': 2}}"),
                json_of("{'width': '30cm', 'font': 'Times,9'}"), cases);
    expect_status(REPORT("small"), 0);
    for (const char *const *path = WORDS("small/charts/scaling-threads.gp", "small/charts/scaling-ranks.gp");
         *path; path++)
        expect_contains(read_text(*path), "shared where threads × ranks is 4 or more");
    make_up_run("large", NULL, NULL, cases);
    expect_status(REPORT("small", "large", "--out", "both"), 0);
    expect_contains(read_text("both/charts/scaling-ranks.gp"), "shared at some points");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_hybrid_run_gets_no_credit_for_its_other_count),
        IN_SCRATCH(each_size_has_a_curve_and_each_first_count_an_ideal),
        IN_SCRATCH(the_roof_over_several_gpus_is_that_of_them_all),
        IN_SCRATCH(weak_scaling_allows_for_sizes_that_grow_unevenly),
        IN_SCRATCH(weak_scaling_needs_no_work_model),
        IN_SCRATCH(one_run_can_hold_both_kinds),
        IN_SCRATCH(only_ranks_that_outnumber_the_cores_of_all_hosts_are_called_crowded),
        IN_SCRATCH(a_long_sweep_of_ranks_keeps_every_line),
        IN_SCRATCH(what_a_heading_says_of_shared_cores_holds_for_every_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
