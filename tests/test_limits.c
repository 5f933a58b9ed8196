// Ceilings, what a row is held against, and what it costs in energy and money.
#include "support/made_up.h"

#include "results/table.h"

static const char *const CEILINGS =
    "{\"cuda\": {\"memory_gbps\": 1000, \"cache_gbps\": 4000, \"cache_bytes\": 5e7, "
    "\"f32_gflops\": 1e4, \"tensor_gflops\": 1e5, \"launch_s\": 2e-6, \"upload_gbps\": 50, "
    "\"download_gbps\": 25}}";

// The cells of a run's one row, by their columns' names.
static const cJSON *cells_of(const cJSON *plan, const cJSON *rounds) {
    sl_run *run = sl_run_new(made_up_plan(plan), ".");
    SL_EACH (json, rounds) {
        sl_round round;
        read_struct(&sl_round_schema, json, &round);
        sl_result_add(test_pool(), run->results.at, round);
    }
    sl_row row = sl_row_of(test_pool(), run->plan, run->results.at);
    cJSON *cells = json_of("{}");
    SL_FOR_EACH (column, run->plan->columns)
        sl_set(cells, column->name, sl_json_of_value(sl_row_value(&row, column->name)));
    return cells;
}

// The row of a stored case that read each of its bytes once, drew 200 W, and ran on hardware that cost 50.
static const cJSON *planned_row(double bytes, double flops, double seconds, const char *plan,
                                const char *more) {
    return cells_of(
        json_of(keep_text(
            sl_format("{'ceilings': %s, 'cases': [{'id': 'a', 'case': {'backend': 'cuda', "
                      "'variant': 'a'%s}, 'measure': {'price': 50}, 'plan': {'data_bytes': %g, %s}}]}",
                      CEILINGS, more, bytes, plan))),
        json_of(keep_text(sl_format("[{'round': 1, 'status': 'ok', 'bytes': %g, 'flops': %g, 'watts': 200, "
                                    "'samples': {'compute': [%g], 'total': [1]}}]",
                                    bytes, flops, seconds))));
}

static const cJSON *row_of(double bytes, double flops, double seconds, const char *arithmetic,
                           const char *more) {
    return planned_row(bytes, flops, seconds, sl_word_of("\"arithmetic\": \"%s\"", arithmetic).text, more);
}

TEST(a_row_is_held_against_the_ceiling_that_allows_it_least) {
    const cJSON *streaming = row_of(1e9, 1e8, 2e-3, "f32", ""), *dense = row_of(1e9, 1e12, 0.4, "f32", "");
    assert_string_equal(sl_text(streaming, "limit"), "memory");
    expect_near(sl_number(streaming, "peak_share"), 0.5);
    assert_string_equal(sl_text(dense, "limit"), "arithmetic");
    expect_near(sl_number(dense, "peak_share"), 0.25);
    expect_near(sl_number(row_of(1e9, 1e12, 0.04, "tensor", ""), "peak_share"), 0.25);
}

TEST(data_that_fit_in_cache_are_never_held_against_the_memory) {
    const cJSON *cached = row_of(4e7, 1e6, 2e-5, "f32", ""), *tiny = row_of(1e3, 100, 3e-6, "f32", "");
    assert_string_equal(sl_text(cached, "limit"), "cache");
    assert_null(sl_get(cached, "peak_share"));
    assert_string_equal(sl_text(tiny, "limit"), "launch");
    assert_null(sl_get(tiny, "peak_share"));
    assert_null(sl_get(row_of(1e9, 1e8, 5e-4, "f32", ", \"gpu_memory\": 1e7"), "peak_share"));
    assert_string_equal(sl_text(planned_row(1e9, 1e8, 5e-4, "\"touched_bytes\": 1024", ""), "limit"),
                        "cache");
}

TEST(a_copy_by_way_of_the_host_is_held_against_the_bus) {
    const cJSON *row = planned_row(1e9, 0, 0.06, "\"crosses_bus\": true", "");
    assert_string_equal(sl_text(row, "limit"), "bus");
    expect_near(sl_number(row, "peak_share"), 0.5);
}

TEST(a_row_without_a_ceiling_of_its_own_has_no_share) {
    assert_null(sl_get(row_of(1e9, 1e12, 0.4, "f64", ""), "peak_share"));
    assert_null(sl_get(row_of(1e9, 1e8, 2e-3, "f32", ", \"cpu_share\": 0.5"), "peak_share"));
}

// The row of a case whose two rounds ran on these hosts, at half of one host's memory ceiling.
static const cJSON *row_on(const char *first_hosts, const char *second_hosts) {
    const char *round = "'status': 'ok', 'bytes': 5e9, 'samples': {'compute': [1]}, 'hosts'";
    return cells_of(json_of("{'ceilings': {'mpi': {'memory_gbps': 10}}, 'cases': [{'id': 'a', 'case': "
                            "{'backend': 'mpi', 'variant': 'a', 'ranks': 2}}]}"),
                    json_of(keep_text(sl_format("[{'round': 1, %s: %s}, {'round': 2, %s: %s}]", round,
                                                first_hosts, round, second_hosts))));
}

TEST(ranks_on_several_hosts_are_not_held_against_one) {
    const cJSON *one = row_on("{'a': 2}", "{'a': 2}"), *two = row_on("{'a': 1, 'b': 1}", "{'b': 1, 'c': 1}");
    expect_near(sl_number(one, "peak_share"), 0.5);
    assert_null(sl_get(two, "peak_share"));
    assert_int_equal(sl_number(two, "hosts"), 2);
    assert_string_equal(sl_text(two, "host_names"), "a b c");
}

// The row of one round with these values and this compute time. `subject` and `plan` are more of its case.
static const cJSON *timed_row(const char *subject, const char *plan, const char *values, double seconds) {
    return cells_of(json_of(keep_text(sl_format(
                        "{'ceilings': %s, 'machine': {'cores': 8, 'usable_cores': 8}, 'backends': {'cuda': "
                        "{'devices': [{'name': 'a', 'multiprocessors': 100}]}}, 'cases': [{'id': 'a', "
                        "'case': {'variant': 'a', %s}, 'plan': {%s}}]}",
                        CEILINGS, subject, plan))),
                    json_of(keep_text(sl_format(
                        "[{'round': 1, 'status': 'ok', %s, 'samples': {'compute': [%g], 'total': [%g]}}]",
                        values, seconds, seconds))));
}

static const char *const SERIAL = "'backend': 'serial'", *const CUDA = "'backend': 'cuda'";

TEST(a_variants_own_traffic_sets_its_rate_and_its_limit) {
    const char *plan = "'data_bytes': 1e8";
    const cJSON *least = timed_row(CUDA, plan, "'bytes': 1e8, 'flops': 1e10", 0.02);
    const cJSON *own = timed_row(CUDA, plan, "'bytes': 1e8, 'flops': 1e10, 'traffic': 1e10", 0.02);
    assert_string_equal(sl_text(least, "limit"), "arithmetic");
    assert_string_equal(sl_text(own, "limit"), "memory");
    expect_near(sl_number(own, "gbps"), 500);
    expect_near(sl_number(own, "peak_share"), 0.5);
    assert_null(sl_get(timed_row(CUDA, plan, "'bytes': 1e8, 'traffic': 1e15", 0.02), "suspect"));
}

TEST(passes_through_a_large_workspace_are_not_in_cache) {
    const char *plan = "'data_bytes': 1e7, 'workspace_bytes': 1e8";
    const cJSON *row = timed_row(CUDA, plan, "'bytes': 1e7, 'flops': 1e7, 'traffic': 1e9", 2e-3);
    assert_string_equal(sl_text(row, "limit"), "memory");
}

TEST(half_a_model_names_no_limit) {
    const cJSON *bytes_only = timed_row(CUDA, "'data_bytes': 1e9", "'bytes': 1e9, 'flops': 0", 1.25e-3);
    assert_null(sl_get(bytes_only, "limit"));
    expect_near(sl_number(bytes_only, "peak_share"), 0.8);
    assert_null(sl_get(timed_row(CUDA, "'data_bytes': 1e9", "'bytes': 0, 'flops': 1e12", 0.4), "limit"));
}

TEST(work_on_integers_is_limited_by_memory_only_near_its_ceiling) {
    const char *values = "'bytes': 1e9, 'flops': 0, 'least_flops': 0";
    assert_string_equal(sl_text(timed_row(CUDA, "'data_bytes': 1e9", values, 1.25e-3), "limit"), "memory");
    assert_null(sl_get(timed_row(CUDA, "'data_bytes': 1e9", values, 0.02), "limit"));
}

static const char *suspicion(const char *subject, const char *plan, const char *values, double seconds) {
    return sl_or(sl_text(timed_row(subject, plan, values, seconds), "suspect"), "");
}

TEST(nanoseconds_for_megabytes_are_suspect_on_all_hardware) {
    for (const char *const *subject =
             WORDS(SERIAL, "'backend': 'serial', 'cache': 'cold'", "'backend': 'openmp', 'threads': 8",
                   "'backend': 'mpi', 'ranks': 4, 'threads': 2", CUDA, "'backend': 'cuda', 'cpu_share': 0.5",
                   "'backend': 'mpi-cuda', 'ranks': 2", "'backend': 'opencl'", "'backend': 'openacc'");
         *subject; subject++) {
        expect_contains(suspicion(*subject, "'data_bytes': 12e6", "'bytes': 12e6", 5e-9), "12.0 MB once");
        // 300 GB/s, which one core may reach in its second cache.
        assert_string_equal(suspicion(*subject, "'data_bytes': 12e6", "'bytes': 12e6", 4e-5), "");
    }
}

TEST(only_what_fits_in_the_first_cache_may_move_at_its_speed) {
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 3e4", "'bytes': 3e4", 3e-8), "");
    expect_contains(suspicion(SERIAL, "'data_bytes': 3e7", "'bytes': 3e7", 3e-5), "skip work");
    assert_string_equal(
        suspicion("'backend': 'openmp', 'threads': 8", "'data_bytes': 3e7", "'bytes': 3e7", 3e-5), "");
}

TEST(a_model_that_overstates_makes_no_row_suspect) {
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 1e4", "'bytes': 1e12", 1e-6), "");
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 1e9", "'bytes': 160", 5e-8), "");
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 1e9", "'bytes': 0", 5e-8), "");
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 1e9, 'touched_bytes': 2e3", "'bytes': 1e9", 5e-8),
                        "");
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 1e4", "'bytes': 1e4, 'flops': 1e12", 1e-6), "");
}

TEST(operations_count_where_every_method_needs_them) {
    const char *plan = "'data_bytes': 12e6", *values = "'bytes': 12e6, 'flops': 2e9, 'least_flops': 2e9";
    expect_contains(suspicion(SERIAL, plan, values, 2e-4), "2e+09 operations");
    assert_string_equal(suspicion(SERIAL, plan, values, 2e-3), "");
    // Ten times the measured ceiling of the tensor cores.
    assert_string_equal(suspicion(CUDA, plan, values, 2e-6), "");
}

TEST(a_workers_reason_comes_first) {
    assert_string_equal(suspicion(SERIAL, "'data_bytes': 1e9", "'bytes': 1e9, 'suspect': 'why'", 1e-9),
                        "why");
}

// The first of these cases keeps so many cores busy in two rounds of three, and one in the other.
static const char *suspicion_of_cores(const char *subject, const char *other, double cores) {
    const char *round = "'status': 'ok', 'samples': {'compute': [1], 'total': [1], 'cpu'";
    const cJSON *row = cells_of(
        json_of(keep_text(sl_format("{'cases': [{'id': 'a', 'case': {'variant': 'a', %s}}, {'id': 'b', "
                                    "'case': {'variant': 'b', %s}}]}",
                                    subject, other))),
        json_of(
            keep_text(sl_format("[{'round': 1, %s: [1]}}, {'round': 2, %s: [%g]}}, {'round': 3, %s: [%g]}}]",
                                round, round, cores, round, cores))));
    return sl_or(sl_text(row, "suspect"), "");
}

TEST(a_row_that_keeps_more_cores_busy_than_it_says_is_suspect) {
    const char *two = "'backend': 'openmp', 'threads': 2", *eight = "'backend': 'openmp', 'threads': 8";
    expect_contains(suspicion_of_cores(SERIAL, eight, 1.9), "1.9 cores busy where its row says 1");
    expect_contains(suspicion_of_cores(two, SERIAL, 7.5), "threads");
    assert_string_equal(suspicion_of_cores(SERIAL, eight, 1.2), "");
    assert_string_equal(suspicion_of_cores(two, eight, 7.5), "");
    assert_string_equal(suspicion_of_cores("'backend': 'mpi', 'ranks': 4, 'threads': 2", SERIAL, 8), "");
    assert_string_equal(suspicion_of_cores("'backend': 'opencl'", SERIAL, 8), "");
}

TEST(costs_follow_from_power_and_price) {
    const cJSON *row = row_of(1e9, 1e12, 0.5, "f32", "");
    expect_near(sl_number(row, "joules"), 100);
    expect_near(sl_number(row, "gflops_per_watt"), 10);
    expect_near(sl_number(row, "gflops_per_price"), 40);
}

static const cJSON *ceilings_in(const char *text, const char *backend) {
    return sl_get(sl_get(keep_json(cJSON_Parse(text)), "ceilings"), backend);
}

TEST(a_run_of_small_cases_does_not_wait_for_the_memory_ceiling) {
    expect_status(SPEEDLAB("run", "matmul", "--only", "serial/naive", "--set", "sizes=100", "--set",
                           "iterations=1", "--no-report", "--out", "out"),
                  0);
    const cJSON *ceilings = ceilings_in(read_text("out/run.json"), "serial");
    assert_true(sl_number(ceilings, "f32_gflops") > 0);
    assert_null(sl_get(ceilings, "memory_gbps"));
    assert_null(sl_get(ceilings, "f64_gflops"));
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "limit", ""), 0);
}

TEST(ranks_are_held_against_the_same_cpu_as_threads) {
    need_backend("mpi");
    expect_status(SPEEDLAB("run", "matadd", "--only", "openmp/naive,mpi/naive", "--set", "sizes=1200",
                           "--set", "ranks=2", "--set", "iterations=1", "--no-report", "--out", "out"),
                  0);
    const char *head = read_text("out/run.json");
    assert_true(sl_number(ceilings_in(head, "openmp"), "memory_gbps") > 0);
    assert_true(cJSON_Compare(ceilings_in(head, "openmp"), ceilings_in(head, "mpi"), true));
}

TEST(machine_measures_the_ceilings) {
    outcome result = SPEEDLAB("machine", "--json");
    expect_status(result, 0);
    for (const char *const *name =
             WORDS("memory_gbps", "cache_gbps", "cache_bytes", "f32_gflops", "f64_gflops");
         *name; name++)
        assert_true(sl_number(ceilings_in(result.out, "openmp"), *name) > 0);
    SL_EACH (each, sl_get(keep_json(cJSON_Parse(result.out)), "ceilings")) {
        double cycles = sl_number(each, "cores") * sl_number(each, "clock_ghz");
        if (!sl_in_list(each->string, "serial,openmp,cuda"))
            continue;
        assert_true(
            fabs(sl_number(each, "f32_theoretical_gflops") / (cycles * sl_number(each, "f32_per_cycle")) -
                 1) < 1e-3);
        assert_true(
            fabs(sl_number(each, "f64_theoretical_gflops") / (cycles * sl_number(each, "f64_per_cycle")) -
                 1) < 1e-3);
    }
    if (!ceilings_in(result.out, "cuda"))
        return;
    for (const char *const *name =
             WORDS("memory_gbps", "f32_gflops", "f64_gflops", "upload_gbps", "download_gbps", "launch_s");
         *name; name++)
        assert_true(sl_number(ceilings_in(result.out, "cuda"), *name) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_row_is_held_against_the_ceiling_that_allows_it_least),
        IN_SCRATCH(data_that_fit_in_cache_are_never_held_against_the_memory),
        IN_SCRATCH(a_copy_by_way_of_the_host_is_held_against_the_bus),
        IN_SCRATCH(a_row_without_a_ceiling_of_its_own_has_no_share),
        IN_SCRATCH(ranks_on_several_hosts_are_not_held_against_one),
        IN_SCRATCH(a_variants_own_traffic_sets_its_rate_and_its_limit),
        IN_SCRATCH(passes_through_a_large_workspace_are_not_in_cache),
        IN_SCRATCH(half_a_model_names_no_limit),
        IN_SCRATCH(work_on_integers_is_limited_by_memory_only_near_its_ceiling),
        IN_SCRATCH(nanoseconds_for_megabytes_are_suspect_on_all_hardware),
        IN_SCRATCH(only_what_fits_in_the_first_cache_may_move_at_its_speed),
        IN_SCRATCH(a_model_that_overstates_makes_no_row_suspect),
        IN_SCRATCH(operations_count_where_every_method_needs_them),
        IN_SCRATCH(a_workers_reason_comes_first),
        IN_SCRATCH(a_row_that_keeps_more_cores_busy_than_it_says_is_suspect),
        IN_SCRATCH(costs_follow_from_power_and_price),
        IN_SCRATCH(a_run_of_small_cases_does_not_wait_for_the_memory_ceiling),
        IN_SCRATCH(ranks_are_held_against_the_same_cpu_as_threads),
        IN_SCRATCH(machine_measures_the_ceilings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
