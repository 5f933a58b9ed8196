// From raw counters to the figures of a profile's columns.
#include "diagnosis/diagnosis.h"

enum { WARP = 32, SECTOR_BYTES = 32, WIDEST_ACCESS = 16, CACHE_LINE = 64 };

#define COUNT(key) sl_values_number(counters, #key)
#define SET(name, value) sl_values_set(pool, &figures, name, sl_number_value(value))

sl_sectors sl_sectors_of(sl_values counters, bool stores) {
    double requests = stores ? COUNT(stores) : COUNT(loads);
    double touched = stores ? COUNT(store_sectors) : COUNT(load_sectors);
    double bytes = stores ? COUNT(store_bytes) : COUNT(load_bytes) + fmax(COUNT(async_load_bytes), 0);
    if (!(bytes > 0)) // then the most that they could have asked for
        bytes = requests * WARP * WIDEST_ACCESS;
    return (sl_sectors){requests, fmin(fmax(bytes / SECTOR_BYTES, requests), touched), touched};
}

// The last steps of any sum over a block are thin, so it takes several for each warp. And all the empty
// places are put down to shared memory, so its own bytes must bear that out.
sl_thin_accesses sl_thin_accesses_of(sl_values counters) {
    static const double FEWEST_FOR_EACH_WARP = 6, MOST_BYTES = 96;
    double skipped = COUNT(skipped_loads) + COUNT(skipped_stores) + COUNT(skipped_shared_loads) +
                     COUNT(skipped_shared_stores);
    double places = WARP * (COUNT(warp_accesses) - skipped), empty = places - COUNT(thread_accesses);
    double accesses = COUNT(shared_loads) + COUNT(shared_stores), threads = WARP - empty / accesses;
    bool are_thin = accesses >= FEWEST_FOR_EACH_WARP * COUNT(warps) && threads < WARP / 2.0 &&
                    !(COUNT(shared_traffic) > MOST_BYTES * accesses);
    return (sl_thin_accesses){are_thin ? fmax(threads, 1) : NAN, empty / places};
}

sl_values sl_gpu_figures(sl_pool *pool, sl_values counters) {
    sl_values figures = {0};
    sl_sectors loads = sl_sectors_of(counters, false), stores = sl_sectors_of(counters, true);
    sl_thin_accesses thin = sl_thin_accesses_of(counters);
    double idle = 1 - COUNT(thread_instructions) / (WARP * COUNT(warp_instructions));
    SET("memory_bytes", COUNT(read_bytes) + COUNT(written_bytes));
    SET("memory_read_bytes", COUNT(read_bytes));
    SET("memory_written_bytes", COUNT(written_bytes));
    SET("l1_hit_rate", COUNT(l1_hits) / (COUNT(l1_hits) + COUNT(l1_misses)));
    SET("l2_hit_rate", COUNT(l2_hits) / (COUNT(l2_hits) + COUNT(l2_misses)));
    SET("sectors_per_load", loads.touched / loads.requests);
    SET("coalescing", (loads.needed + stores.needed) / (loads.touched + stores.touched));
    SET("bank_conflicts", COUNT(bank_conflicts));
    SET("divergence", isnan(thin.threads) ? idle : fmax(idle, thin.wasted));
    SET("atomics", COUNT(reductions) + COUNT(atomics));
    SET("achieved_occupancy", COUNT(occupancy));
    return figures;
}

// A call's sums would mislead if they left out much of it.
static sl_values counters_of_call(sl_pool *pool, sl_kernels kernels) {
    sl_values sum = {0};
    double all = 0, counted = 0;
    SL_FOR_EACH (kernel, kernels) {
        all += kernel->kind == SL_KERNEL_EVENT ? kernel->seconds : 0;
        counted += kernel->counters.count ? kernel->seconds : 0;
        sl_add_gpu_counters(pool, &sum, kernel->counters);
    }
    return counted >= 0.95 * all ? sum : (sl_values){0};
}

sl_values sl_profile_figures(sl_pool *pool, const sl_profile *profile) {
    sl_values figures = sl_gpu_figures(pool, counters_of_call(pool, profile->kernels));
    sl_values counters = profile->counters;
    SL_FOR_STRING (name, SL_STRINGS("cycles", "instructions", "cache_misses", "branch_misses", "page_faults",
                                    "context_switches"))
        SET(name, sl_values_number(counters, name));
    SET("ipc", COUNT(instructions) / COUNT(cycles));
    if (!SL_ANY(kernel, profile->kernels, kernel->kind == SL_KERNEL_EVENT))
        SET("memory_bytes", CACHE_LINE * COUNT(cache_misses));
    return figures;
}
