// The diagnosis, as a function of counters and timelines.
#include "diagnosis/diagnosis.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

// From "key=1 other=2". A later value replaces an earlier one.
static sl_values values_of(const char *text) {
    sl_values values = {0};
    SL_FOR_STRING (pair, sl_split_words(test_pool(), text)) {
        sl_strings parts = sl_split_at(test_pool(), pair, "=");
        sl_values_set(test_pool(), &values, parts.at[0], sl_number_value(strtod(parts.at[1], NULL)));
    }
    return values;
}

static const sl_timing ONE_SECOND = {1, 4, 4, NULL, NAN, NAN};

static sl_timeline *add_span(sl_timeline *timeline, sl_event_kind kind, const char *name, const char *lane,
                             double start, double end) {
    bool is_rank = sl_starts_with(lane, "rank");
    *SL_ADD(test_pool(), timeline) = (sl_activity){
        kind, name, is_rank ? lane : NULL, is_rank ? "thread 0" : lane, start, end - start, NAN};
    return timeline;
}

static void expect_diagnosis_at(sl_diagnosis found, const char *cause, const char *part, int line) {
    if (!sl_same(sl_or(found.cause, ""), cause) || !strstr(sl_or(found.text, ""), part))
        fail_msg("line %d: wanted %s with \"%s\", and got %s: %s", line, cause, part, found.cause,
                 found.text);
}
#define expect_diagnosis(found, cause, part) expect_diagnosis_at(found, cause, part, __LINE__)

static sl_diagnosis of_timeline(sl_timeline timeline, sl_timing timing) {
    return sl_diagnose(test_pool(), &(sl_profile){timeline, timing.seconds}, timing);
}

// A call of one second, with a region in which the first thread works until one moment and the others
// another.
static sl_timeline threads_working(double start, double first_end, double others_end) {
    sl_timeline timeline = {0};
    add_span(&timeline, SL_CALL_EVENT, "run", "thread 0", 0, 1);
    add_span(&timeline, SL_REGION_EVENT, "region", "thread 0", start, first_end);
    SL_FOR_STRING (lane, SL_STRINGS("thread 1", "thread 2", "thread 3"))
        add_span(&timeline, SL_REGION_EVENT, "region", lane, start, others_end);
    return timeline;
}

TEST(threads_show_an_uneven_load_a_serial_part_and_locks) {
    assert_null(of_timeline(threads_working(0, 1, 0.98), ONE_SECOND).cause);
    expect_diagnosis(of_timeline(threads_working(0, 1, 1 / 3.0), ONE_SECOND), "imbalance",
                     "4 threads works 2 times");
    expect_diagnosis(of_timeline(threads_working(0.6, 1, 1), ONE_SECOND), "serial part", "60% of the time");

    sl_profile hasty = {threads_working(0.6, 1, 1), 1};
    *SL_ADD(test_pool(), &hasty.kernels) = (sl_kernel){SL_REGION_EVENT, "region", 4e6, 1.6, 4};
    expect_diagnosis(sl_diagnose(test_pool(), &hasty, ONE_SECOND), "little work",
                     "1 million parallel regions");

    sl_timeline barrier = threads_working(0, 1, 1), lock = threads_working(0, 1, 1);
    SL_FOR_STRING (lane, SL_STRINGS("thread 1", "thread 2", "thread 3")) {
        add_span(&barrier, SL_WAIT_EVENT, "barrier", lane, 1 / 3.0, 1);
        add_span(&lock, SL_WAIT_EVENT, "critical section", lane, 0, 2 / 3.0);
    }
    expect_diagnosis(of_timeline(barrier, ONE_SECOND), "imbalance", "2 times");
    expect_diagnosis(of_timeline(lock, ONE_SECOND), "locks", "50% of the time");
}

TEST(a_lack_of_cores_or_a_disturbed_call_is_not_taken_for_an_uneven_load) {
    sl_timeline uneven = threads_working(0, 1, 0.2);
    expect_diagnosis(of_timeline(uneven, (sl_timing){1, 4, 2, NULL, NAN, NAN}), "too few cores",
                     "on 2 cores");
    expect_diagnosis(of_timeline(uneven, (sl_timing){1, 4, 4, NULL, NAN, 0.5}), "too few cores", "50%");
    assert_null(of_timeline(uneven, (sl_timing){0.1, 4, 4, NULL, NAN, NAN}).cause);
}

TEST(ranks_that_wait_for_one_are_uneven_and_ranks_that_all_wait_communicate) {
    sl_timeline uneven = {0}, talking = {0};
    SL_FOR_STRING (rank, SL_STRINGS("rank 0", "rank 1")) {
        add_span(&uneven, SL_CALL_EVENT, "run", rank, 0, 1);
        add_span(add_span(&talking, SL_CALL_EVENT, "run", rank, 0, 1), SL_MESSAGE_EVENT, "MPI_Wait", rank,
                 0.6, 1);
    }
    add_span(&uneven, SL_MESSAGE_EVENT, "gather", "rank 0", 1, 2);
    assert_null(of_timeline(uneven, ONE_SECOND).cause);
    add_span(&uneven, SL_MESSAGE_EVENT, "MPI_Wait", "rank 1", 0.25, 1);
    expect_diagnosis(of_timeline(uneven, ONE_SECOND), "imbalance", "2 ranks works 1.6 times");
    expect_diagnosis(of_timeline(talking, ONE_SECOND), "communication", "40%");

    sl_timing faster_untraced = {0.2, 2, 2, NULL, NAN, NAN, .communication = 0.01};
    assert_null(of_timeline(talking, faster_untraced).cause);
    faster_untraced.communication = 0.14;
    expect_diagnosis(of_timeline(talking, faster_untraced), "communication", "70%");
}

static sl_diagnosis on_cpu(const char *counters, sl_timing timing) {
    return sl_diagnose(test_pool(), &(sl_profile){.counters = values_of(counters)}, timing);
}

TEST(the_cpus_counters_show_misses_unless_a_ceiling_is_near) {
    sl_timing serial = {1, 1, 4, "memory", 0.1, NAN}, streaming = {1, 1, 4, "memory", 0.9, NAN};
    const char *missing = "cycles=3e9 instructions=1e9 cache_misses=4e7 branches=1e8 branch_misses=1e5";
    expect_diagnosis(on_cpu(missing, serial), "cache misses", "40 times in 1000 instructions");
    expect_diagnosis(on_cpu(missing, streaming), "none", "90% of the memory ceiling");
    expect_diagnosis(
        on_cpu("cycles=3e9 instructions=3e9 cache_misses=0 branches=4e8 branch_misses=1e8", serial),
        "branch misses", "25% of its branches");
    expect_diagnosis(
        on_cpu("cycles=3e9 instructions=9e9 cache_misses=0 branches=4e8 branch_misses=0", serial), "none",
        "3.0 instructions a cycle");
    expect_diagnosis(on_cpu("page_faults=4e5", serial), "page faults", "400000");
    expect_diagnosis(on_cpu("page_faults=10", serial), "", "without the CPU's counters");
}

TEST(a_program_may_wait_or_live_in_the_system) {
    sl_timing program = {1, 1, 4, NULL, NAN, NAN, true}, threaded = {1, 4, 4, NULL, NAN, NAN, true};
    expect_diagnosis(on_cpu("user_s=0.1 system_s=0 page_faults=90", program), "waiting", "only 10%");
    expect_diagnosis(on_cpu("user_s=0.2 system_s=0.8 page_faults=90", program), "system calls", "80%");
    expect_diagnosis(on_cpu("user_s=1.5 system_s=0 page_faults=90", threaded), "serial part",
                     "1.5 of its 4 cores");
}

static int ways_of(double upload_end, double kernel_start, double download_start, double cpu_end) {
    sl_timeline timeline = {0};
    add_span(&timeline, SL_UPLOAD_EVENT, "upload", "stream 1", 0, upload_end);
    add_span(&timeline, SL_KERNEL_EVENT, "kernel", "stream 2", kernel_start, kernel_start + 1);
    add_span(&timeline, SL_KERNEL_EVENT, "kernel", "stream 4", kernel_start, kernel_start + 1);
    add_span(&timeline, SL_DOWNLOAD_EVENT, "download", "stream 3", download_start, download_start + 1);
    add_span(&timeline, SL_REGION_EVENT, "region", "thread 0", 0, cpu_end);
    sl_overlap overlap = sl_overlap_in(timeline);
    expect_within(overlap.busy[SL_COMPUTING], 1, 1e-9);
    return overlap.ways;
}

TEST(concurrency_counts_what_overlaps_for_more_than_a_moment) {
    assert_int_equal(ways_of(1, 1, 2, 0), 1);
    assert_int_equal(ways_of(1, 0.99, 1.98, 0), 1);
    assert_int_equal(ways_of(1, 1, 1.25, 0), 2);
    assert_int_equal(ways_of(1, 1, 2, 3), 2); // the CPU beside a serial round trip
    assert_int_equal(ways_of(1, 0.25, 0.5, 0), 3);
    assert_int_equal(ways_of(3, 0.25, 1.25, 0), 3); // though never all three at once
    assert_int_equal(ways_of(1, 0.25, 0.5, 1.5), 4);
}

TEST(counts_add_up_and_shares_go_by_time) {
    sl_profile profile = {0};
    *SL_ADD(test_pool(), &profile.kernels) =
        (sl_kernel){SL_KERNEL_EVENT, "a", 1, 3,
                    .counters = values_of("nanoseconds=3 read_bytes=10 written_bytes=1 occupancy=1")};
    *SL_ADD(test_pool(), &profile.kernels) =
        (sl_kernel){SL_KERNEL_EVENT, "b", 1, 1,
                    .counters = values_of("nanoseconds=1 read_bytes=20 written_bytes=2 occupancy=0.2")};
    sl_values figures = sl_profile_figures(test_pool(), &profile);
    assert_true(sl_values_number(figures, "memory_bytes") == 33);
    expect_within(sl_values_number(figures, "achieved_occupancy"), 0.8, 1e-9);
    // A sum that lacked a long kernel would pass for the call's.
    *SL_ADD(test_pool(), &profile.kernels) = (sl_kernel){SL_KERNEL_EVENT, "uncounted", 1, 1};
    assert_true(isnan(sl_values_number(sl_profile_figures(test_pool(), &profile), "memory_bytes")));
}

TEST(many_short_launches_are_a_cause_without_counters) {
    sl_profile profile = {0};
    *SL_ADD(test_pool(), &profile.kernels) = (sl_kernel){SL_KERNEL_EVENT, "step", 1e5, 0.2};
    add_span(&profile.timeline, SL_CALL_EVENT, "run", "thread 0", 0, 0.3);
    assert_null(sl_diagnose(test_pool(), &profile, ONE_SECOND).cause); // the host was soon done
    profile.timeline.at->seconds = 0.9;
    expect_diagnosis(sl_diagnose(test_pool(), &profile, ONE_SECOND), "launches", "idle for 80%");
    profile.kernels.at->seconds = 0.95;
    expect_diagnosis(sl_diagnose(test_pool(), &profile, ONE_SECOND), "", "ithout the device's counters");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(threads_show_an_uneven_load_a_serial_part_and_locks),
        IN_SCRATCH(a_lack_of_cores_or_a_disturbed_call_is_not_taken_for_an_uneven_load),
        IN_SCRATCH(ranks_that_wait_for_one_are_uneven_and_ranks_that_all_wait_communicate),
        IN_SCRATCH(the_cpus_counters_show_misses_unless_a_ceiling_is_near),
        IN_SCRATCH(a_program_may_wait_or_live_in_the_system),
        IN_SCRATCH(concurrency_counts_what_overlaps_for_more_than_a_moment),
        IN_SCRATCH(counts_add_up_and_shares_go_by_time),
        IN_SCRATCH(many_short_launches_are_a_cause_without_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
