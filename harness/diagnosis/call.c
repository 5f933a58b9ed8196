// Why a call or a program is slow: by its longest kernel, or else by its threads, its ranks and the CPU's
// counters.
#include "diagnosis/diagnosis.h"

// A shorter call's threads are mostly waking up.
static const double SHORT_SECONDS = 200e-6, SHORT_REGION_SECONDS = 20e-6;
// The usual figures for x86 and Arm servers. They only decide whether a count is worth naming.
static const double CYCLES_OF_A_BRANCH_MISS = 15, SECONDS_OF_A_FAULT = 1e-6;
static const double NEAR_CEILING = 0.7;

#define COUNT(key) sl_values_number(profile->counters, #key)

static sl_diagnosis by_ceiling(sl_pool *pool, sl_timing timing) {
    if (sl_same(timing.limit, "launch"))
        return (sl_diagnosis){"none", "no fault shows: it takes little longer than an empty call"};
    if (!timing.limit || !(timing.share > 0))
        return (sl_diagnosis){0};
    const char *clause =
        sl_pool_format(pool, "it reaches %s of the %s ceiling", sl_percent(timing.share).text, timing.limit);
    if (timing.share >= NEAR_CEILING)
        return (sl_diagnosis){"none", sl_join(pool, "no fault shows", ": ", clause)};
    return (sl_diagnosis){NULL, clause};
}

static sl_diagnosis on_device(sl_pool *pool, const sl_profile *profile, sl_timing timing,
                              const sl_kernel *longest) {
    double kernels = 0, all = 0, launches = 0;
    SL_FOR_EACH (each, profile->kernels) {
        kernels += each->kind == SL_KERNEL_EVENT ? each->seconds : 0;
        launches += each->kind == SL_KERNEL_EVENT ? each->count : 0;
        all += sl_is_on_device(each->kind) ? each->seconds : 0;
    }
    sl_faults found = {pool};
    // Another program on the GPU, or the CPU's share of the rows, makes a call long too, but not its `run`.
    bool host_is_busy =
        !timing.is_program &&
        (profile->is_cut || sl_balance_of_ranks(profile->timeline).most >= timing.seconds / 2);
    if (host_is_busy && launches >= 4 && all < 0.6 * timing.seconds)
        sl_add_fault(&found, true, "launches",
                     "fuse kernels, launch them as a graph, and wait for the GPU less often",
                     "the GPU is idle for %s of the call, between %s launches of %s each",
                     sl_percent(1 - all / timing.seconds).text, sl_roughly(launches).text,
                     sl_show_seconds(kernels / launches).text);
    else if (host_is_busy && timing.seconds > SHORT_SECONDS && all < 0.4 * timing.seconds)
        sl_add_fault(&found, true, "host", "move allocations and other work of the host's out of the call",
                     "the GPU is idle for %s of the call", sl_percent(1 - all / timing.seconds).text);
    const char *lead = NULL;
    if (longest->count < launches || timing.is_program || found.faults.count)
        lead = sl_pool_format(
            pool, "In %s (%s of the %s), ", sl_short_kernel_name(pool, profile->kernels, longest),
            sl_percent(longest->seconds / (timing.is_program ? timing.seconds : kernels)).text,
            timing.is_program ? "run" : "kernels' time");
    sl_diagnosis own = sl_diagnose_kernel(pool, longest, lead);
    if (own.cause && !found.faults.count)
        return own;
    sl_diagnosis rest = by_ceiling(pool, timing);
    rest.text = rest.cause ? rest.text
                           : sl_join(pool, rest.text, "; ", "without the device's counters, no cause shows");
    sl_diagnosis whole = sl_conclude(&found, NULL, rest);
    if (own.cause && !sl_same(own.cause, "none"))
        whole.text = sl_join(pool, whole.text, " ", own.text);
    return whole;
}

static void check_communication(sl_faults *found, double share) {
    if (share >= 0.25)
        sl_add_fault(found, true, "communication",
                     "send fewer and larger messages, compute while they travel, or use fewer ranks",
                     "communication takes %s of each rank's time", sl_percent(share).text);
}

static void check_ranks(sl_faults *found, sl_timeline timeline) {
    sl_balance ranks = sl_balance_of_ranks(timeline);
    double call = ranks.mean + ranks.waits, uneven = ranks.most - ranks.mean;
    if (ranks.count < 2 || call < SHORT_SECONDS / 10)
        return;
    if (ranks.most >= 1.3 * ranks.mean && ranks.most >= SHORT_SECONDS && uneven >= ranks.waits / 2)
        sl_add_fault(found, true, "imbalance", "share out the rows by their work, or deal them out in turn",
                     "the load is uneven: the busiest of %d ranks works %s times as long as their mean",
                     ranks.count, sl_roughly(ranks.most / ranks.mean).text);
    else
        check_communication(found, ranks.waits / call);
}

static void check_threads(sl_faults *found, const sl_profile *profile, sl_timing timing) {
    sl_balance threads = sl_balance_of_threads(profile->timeline),
               calls = sl_balance_of_ranks(profile->timeline);
    sl_overlap overlap = sl_overlap_in(profile->timeline);
    double whole = timing.is_program ? overlap.seconds : calls.most, parallel = overlap.busy[SL_ON_THE_CPU];
    if (threads.count < 2 || calls.count > 1 || !(whole > 0))
        return;
    if (parallel < SHORT_SECONDS && !timing.is_program) {
        if (threads.mean < whole / 2 && timing.seconds < SHORT_SECONDS / 4)
            sl_add_fault(found, true, "little work", "use fewer threads, or a larger size",
                         "starting and joining %d threads takes longer than their %s of work each",
                         threads.count, sl_show_seconds(threads.mean).text);
        return;
    }
    if (threads.waits >= 0.2 * whole)
        sl_add_fault(found, true, "locks", "use a reduction, or give each thread data of its own",
                     "threads spend %s of the time waiting to enter critical sections",
                     sl_percent(threads.waits / whole).text);
    double regions = 0;
    SL_FOR_EACH (each, profile->kernels)
        regions += each->kind == SL_REGION_EVENT ? each->count / each->lanes : 0;
    if (parallel < 0.7 * whole && profile->seconds < regions * SHORT_REGION_SECONDS)
        sl_add_fault(
            found, true, "little work", "join them into one, or use fewer threads",
            "its %s parallel regions are so short that starting and joining them takes %s of the time",
            sl_roughly(regions).text, sl_percent(1 - parallel / whole).text);
    else if (parallel < 0.7 * whole)
        sl_add_fault(
            found, true, "serial part", "make that part parallel too, or join small regions into one",
            "%s of the time lies outside its parallel regions", sl_percent(1 - parallel / whole).text);
    if (threads.most >= 1.3 * threads.mean && threads.most - threads.mean >= 0.1 * whole)
        sl_add_fault(found, true, "imbalance", "try schedule(dynamic), or smaller pieces of work",
                     "the load is uneven: the busiest of %d threads works %s times as long as their mean",
                     threads.count, sl_roughly(threads.most / threads.mean).text);
    else if (threads.most + threads.waits < 0.6 * parallel)
        sl_add_fault(found, true, "barriers", "do more work between barriers, or use fewer threads",
                     "threads spend %s of their regions at barriers",
                     sl_percent(1 - threads.mean / parallel).text);
}

static void check_system(sl_faults *found, const sl_profile *profile, sl_timing timing) {
    double system = COUNT(system_s), cpu = COUNT(user_s) + system, faults = COUNT(page_faults);
    double whole = timing.is_program ? cpu : timing.seconds * fmax(timing.workers, 1);
    bool is_accounted = cpu >= 0.02; // the system divides its time by ticks
    if (faults >= (timing.is_program ? 5000 : 8) && faults * SECONDS_OF_A_FAULT >= 0.15 * whole)
        sl_add_fault(found, true, "page faults", "allocate memory once and use it again, or use huge pages",
                     "fresh memory costs it %s page faults", sl_roughly(faults).text);
    else if (is_accounted && system >= 0.4 * cpu)
        sl_add_fault(found, true, "system calls",
                     "read and write in larger pieces, and start fewer processes",
                     "%s of its CPU time is spent in the operating system", sl_percent(system / cpu).text);
    if (timing.is_program && timing.seconds >= 0.01 &&
        cpu < 0.5 * timing.seconds * (1 - fmax(timing.waited, 0)))
        sl_add_fault(found, true, "waiting", "look for sleeps, locks, and reads from a disk or a network",
                     "it uses a core for only %s of its time, and waits for the rest",
                     sl_percent(cpu / timing.seconds).text);
    else if (timing.is_program && timing.workers > 1 && is_accounted &&
             cpu < 0.6 * timing.workers * timing.seconds && !found->faults.count)
        sl_add_fault(found, true, "serial part", "see in the timeline where the others are idle",
                     "it keeps %s of its %.0f cores busy", sl_roughly(cpu / timing.seconds).text,
                     timing.workers);
}

static void check_core(sl_faults *found, const sl_profile *profile, sl_timing timing) {
    double cycles = COUNT(cycles), ipc = COUNT(instructions) / cycles;
    double misses = 1000 * COUNT(cache_misses) / COUNT(instructions);
    double mispredicted = CYCLES_OF_A_BRANCH_MISS * COUNT(branch_misses) / cycles;
    bool matters = !(timing.share >= NEAR_CEILING);
    if (mispredicted >= 0.15)
        sl_add_fault(found, matters, "branch misses",
                     "select by arithmetic in place of branching, or sort the data first",
                     "%s of its branches are mispredicted, which takes about %s of the cycles",
                     sl_percent(COUNT(branch_misses) / COUNT(branches)).text,
                     sl_percent(fmin(mispredicted, 1)).text);
    if (misses >= 5 && ipc < 1 && matters)
        sl_add_fault(
            found, true, "cache misses", "go through memory in order, or in tiles that fit the cache",
            "it misses the last cache %s times in 1000 instructions, and runs %.1f instructions a cycle",
            sl_roughly(misses).text, ipc);
}

// A traced call that took far longer than the timed ones shows what disturbed it.
static bool is_typical(const sl_profile *profile, sl_timing timing) {
    sl_balance calls = sl_balance_of_ranks(profile->timeline);
    return !((timing.is_program ? profile->seconds : calls.mean + calls.waits) >
             2 * timing.seconds + SHORT_SECONDS);
}

static sl_diagnosis on_cpu(sl_pool *pool, const sl_profile *profile, sl_timing timing) {
    sl_faults found = {pool};
    // Threads that take turns on a core look uneven or idle, whatever their work.
    if (timing.workers > timing.cores) {
        sl_add_fault(&found, true, "too few cores", "use fewer",
                     "its %.0f threads or ranks take turns on %.0f core%s", timing.workers, timing.cores,
                     sl_plural(timing.cores));
    } else if (timing.waited >= 0.25) {
        sl_add_fault(&found, true, "too few cores", "close other programs, or see how its threads are bound",
                     "it waits for a core for %s of its time", sl_percent(timing.waited).text);
    } else if (is_typical(profile, timing)) {
        check_ranks(&found, profile->timeline);
        check_threads(&found, profile, timing);
    } else if (timing.workers > 1) { // tracing many short messages makes a call untypical too
        check_communication(&found, timing.communication / timing.seconds);
    }
    check_system(&found, profile, timing);
    check_core(&found, profile, timing);
    sl_diagnosis rest = by_ceiling(pool, timing);
    double ipc = COUNT(instructions) / COUNT(cycles);
    if (!rest.cause && ipc > 0) {
        rest = (sl_diagnosis){
            "none",
            sl_join(pool, sl_pool_format(pool, "no fault shows: it runs %.1f instructions a cycle", ipc),
                    ", and ", rest.text)};
        if (ipc >= 2)
            sl_extend(pool, &rest.text, "; ", "to be faster it needs fewer, as with vectors");
    } else if (!rest.cause && profile->counters.count) {
        rest.text = sl_join(pool, rest.text, "; ", "without the CPU's counters, no cause shows");
    }
    return sl_conclude(&found, NULL, rest);
}

sl_diagnosis sl_diagnose(sl_pool *pool, const sl_profile *profile, sl_timing timing) {
    const sl_kernel *longest = NULL;
    SL_FOR_EACH (each, profile->kernels)
        if (each->kind == SL_KERNEL_EVENT && (!longest || each->seconds > longest->seconds))
            longest = each;
    return longest ? on_device(pool, profile, timing, longest) : on_cpu(pool, profile, timing);
}
