// Why a kernel is slow, by its counters. Faults in its code come first, and then those in the shape of its
// launch. A fault does not matter while a unit that it spares is nearly saturated.
#include "diagnosis/diagnosis.h"

#include "base/memory.h"

enum { WARP = 32 };
static const double SATURATED = 0.7, IDLE = 0.45;
// A shorter launch is mostly its own start and end, which say nothing of its shape or of latency.
static const double SHORT_SECONDS = 10e-6, LONG_SECONDS = 25e-6;

#define COUNT(key) sl_values_number(self->kernel->counters, #key)

typedef struct {
    const char *name;
    double busy;
} unit;

typedef struct {
    const sl_kernel *kernel;
    double seconds, blocks; // of one launch
    unit busiest;
    sl_faults found;
} examination;

static unit busiest_unit(const examination *self) {
    const unit units[] = {{"the memory", COUNT(memory_busy)},
                          {"the L2 cache", COUNT(l2_busy)},
                          {"the L1 cache and shared memory", COUNT(l1_busy)},
                          {"the tensor cores", COUNT(tensor_busy)},
                          {"the f64 units", COUNT(f64_busy)},
                          {"the integer units", COUNT(integer_busy)},
                          {"the special-function units", COUNT(special_busy)},
                          {"the issue of instructions", COUNT(issue_busy)}};
    unit busiest = {"every unit", 0};
    for (size_t i = 0; i < SL_LENGTH(units); i++)
        busiest = units[i].busy > busiest.busy ? units[i] : busiest;
    return busiest;
}

static bool saturates_memory(const examination *self) {
    return COUNT(memory_busy) >= SATURATED;
}

static bool saturates_arithmetic(const examination *self) {
    return COUNT(tensor_busy) >= SATURATED || COUNT(f64_busy) >= SATURATED ||
           COUNT(special_busy) >= SATURATED;
}

// An address belongs to one slice of the L2 cache, so contention shows as one slice far busier than the mean.
static void check_atomics(examination *self) {
    double busiest = COUNT(busiest_atomics), in_shared = COUNT(shared_atomic_passes) / COUNT(sm_cycles);
    if (busiest >= 0.25 && busiest >= 3 * COUNT(atomics_busy))
        sl_add_fault(&self->found, !saturates_memory(self), "atomics",
                     "combine the values within each warp or block first, and have one thread add the result",
                     "atomic operations queue for the same addresses, and keep one unit busy %s of the time",
                     sl_percent(busiest).text);
    else if (busiest >= 0.4)
        sl_add_fault(&self->found, !saturates_memory(self), "atomics",
                     "combine the values in shared memory first, or give each result to one thread",
                     "atomic operations keep their units busy %s of the time", sl_percent(busiest).text);
    else if (in_shared >= 0.3)
        sl_add_fault(&self->found, !saturates_memory(self), "atomics",
                     "give each warp a copy of its own, or combine the values by shuffles first",
                     "atomic operations on shared memory take %s of the cycles",
                     sl_percent(fmin(in_shared, 1)).text);
}

// Whole sectors come from memory, so uncoalesced accesses can saturate it with bytes that nothing uses.
static void check_coalescing(examination *self) {
    sl_sectors loads = sl_sectors_of(self->kernel->counters, false);
    sl_sectors stores = sl_sectors_of(self->kernel->counters, true);
    bool in_stores = stores.touched - stores.needed > loads.touched - loads.needed;
    sl_sectors worse = in_stores ? stores : loads;
    if (!(worse.touched >= 1.9 * worse.needed &&
          worse.touched - worse.needed >= 0.3 * (loads.touched + stores.touched) && worse.requests > 0))
        return;
    bool wastes_memory = COUNT(read_bytes) + COUNT(written_bytes) > 1.3 * 32 * (loads.needed + stores.needed);
    bool computes = saturates_arithmetic(self) || COUNT(issue_busy) >= SATURATED;
    sl_add_fault(&self->found, (wastes_memory || !saturates_memory(self)) && !computes, "uncoalesced",
                 "have neighbouring threads use neighbouring addresses, through shared memory if need be",
                 "accesses are uncoalesced: each warp's %s touch %s sectors where %s would do",
                 in_stores ? "stores" : "loads", sl_roughly(worse.touched / worse.requests).text,
                 sl_roughly(worse.needed / worse.requests).text);
}

static void check_divergence(examination *self) {
    double threads = self->kernel->threads, offered = threads > 0 ? threads / ceil(threads / WARP) : WARP;
    double active = COUNT(thread_instructions) / COUNT(warp_instructions);
    sl_thin_accesses thin = sl_thin_accesses_of(self->kernel->counters);
    const char *advice = "give like work to neighbouring threads, so that a warp works or rests as a whole";
    if (offered < 0.7 * WARP && COUNT(warps) > self->kernel->count)
        sl_add_fault(&self->found, !saturates_memory(self), "partial warps", "use a multiple of 32",
                     "blocks of %.0f thread%s leave %s of their warps' places empty", threads,
                     sl_plural(threads), sl_percent(1 - offered / WARP).text);
    else if (active < 0.65 * offered)
        sl_add_fault(&self->found, !saturates_memory(self), "divergence", advice,
                     "warps diverge: %s of their 32 threads take part in each instruction",
                     sl_roughly(active).text);
    else if (thin.threads < offered / 2)
        sl_add_fault(&self->found, !saturates_memory(self) && thin.wasted >= 0.05, "divergence", advice,
                     "warps diverge: %s of their 32 threads take part in each access to shared memory",
                     sl_roughly(thin.threads).text);
}

// The counter also has the passes that lose a turn to other traffic, so a few mean nothing.
static void check_banks(examination *self) {
    double conflicts = COUNT(bank_conflicts), passes = COUNT(shared_passes),
           cost = conflicts / COUNT(sm_cycles);
    double ways = fmin(passes / fmax(passes - conflicts, 1), WARP);
    if (ways >= 1.7 && cost >= 0.02 && !(COUNT(shared_atomic_passes) > passes / 2))
        sl_add_fault(
            &self->found, cost >= 0.1 && !saturates_memory(self) && !saturates_arithmetic(self),
            "bank conflicts",
            "pad each row by one element, or have neighbouring threads use neighbouring words",
            "shared memory has bank conflicts: its accesses take %s passes where 1 would do, which wastes %s "
            "of the cycles",
            sl_roughly(ways).text, sl_percent(fmin(cost, 1)).text);
}

static void check_spills(examination *self) {
    double local = COUNT(local_load_sectors) + COUNT(local_store_sectors);
    double share = local / (local + COUNT(load_sectors) + COUNT(store_sectors) + 4 * COUNT(shared_passes));
    if (share >= 0.25)
        sl_add_fault(&self->found, !saturates_arithmetic(self), "local memory",
                     "index arrays only by constants, or allow more registers with a smaller block",
                     "spilled registers and arrays in local memory make up %s of its accesses",
                     sl_percent(share).text);
}

static void check_shape(examination *self) {
    double multiprocessors = round(COUNT(sm_cycles) / COUNT(cycles_of_an_sm)), at_work = COUNT(sms_busy);
    if (self->seconds < SHORT_SECONDS || self->busiest.busy >= SATURATED)
        return;
    if (self->blocks < 0.6 * multiprocessors)
        sl_add_fault(&self->found, true, "few blocks", "divide the work among more blocks",
                     "it launches %s block%s of %.0f thread%s for %.0f multiprocessors",
                     sl_roughly(self->blocks).text, sl_plural(self->blocks), self->kernel->threads,
                     sl_plural(self->kernel->threads), multiprocessors);
    else if (at_work < 0.6 && self->seconds >= LONG_SECONDS)
        sl_add_fault(&self->found, true, "imbalance",
                     "use more and smaller blocks, with like amounts of work",
                     "the multiprocessors are idle %s of the time, while the last blocks finish",
                     sl_percent(1 - at_work).text);
}

static const char *advice_on_occupancy(const examination *self) {
    const sl_kernel *kernel = self->kernel;
    double blocks_each = self->blocks * COUNT(cycles_of_an_sm) / COUNT(sm_cycles);
    if (blocks_each * kernel->threads < 1024)
        return "launch more threads";
    if (kernel->threads < 64)
        return "use larger blocks";
    if (kernel->shared_bytes > 128 * kernel->threads)
        return sl_pool_format(self->found.pool, "use less shared memory than %s for a block",
                              sl_show_bytes(kernel->shared_bytes).text);
    if (kernel->registers > 64)
        return sl_pool_format(self->found.pool, "use fewer registers than %.0f, as with __launch_bounds__",
                              kernel->registers);
    return "give each block more work, and its warps like amounts of it";
}

// What is left when nothing is wrong with the code, and yet no unit is busy.
static void check_waiting(examination *self) {
    if (self->found.faults.count || self->seconds < LONG_SECONDS || self->busiest.busy >= IDLE)
        return;
    if (COUNT(barrier_stalls) >= 0.3)
        sl_add_fault(&self->found, true, "barriers", "do more work between barriers, or use smaller blocks",
                     "warps spend %s of their time at barriers", sl_percent(COUNT(barrier_stalls)).text);
    if (COUNT(occupancy) < 0.35)
        sl_add_fault(&self->found, true, "occupancy", advice_on_occupancy(self),
                     "an achieved occupancy of %s leaves too few warps to hide latency",
                     sl_percent(COUNT(occupancy)).text);
    if (COUNT(memory_stalls) >= 0.5)
        sl_add_fault(
            &self->found, true, "latency", "keep more loads in flight, by unrolling or with 16-byte loads",
            "warps spend %s of their time waiting for loads, while the memory runs at %s of its peak",
            sl_percent(COUNT(memory_stalls)).text, sl_percent(COUNT(memory_busy)).text);
}

static const char *limit_of(const examination *self) {
    sl_pool *pool = self->found.pool;
    unit busiest = self->busiest;
    if (self->seconds < SHORT_SECONDS && busiest.busy < SATURATED)
        return sl_pool_format(pool, "no fault shows: a launch takes only %s, too little work to fill the GPU",
                              sl_show_seconds(self->seconds).text);
    if (busiest.busy == COUNT(memory_busy))
        return sl_pool_format(
            pool, "no fault shows: it moves %.0f GB/s, %s of the memory's peak%s",
            (COUNT(read_bytes) + COUNT(written_bytes)) / COUNT(nanoseconds), sl_percent(busiest.busy).text,
            busiest.busy >= SATURATED ? ", so only fewer bytes would make it much faster" : "");
    return sl_pool_format(pool, "no fault shows: what limits it most is %s, at %s of the peak", busiest.name,
                          sl_percent(busiest.busy).text);
}

sl_diagnosis sl_diagnose_kernel(sl_pool *pool, const sl_kernel *kernel, const char *lead) {
    examination *self = &(examination){kernel, .found = {pool}};
    if (!(COUNT(nanoseconds) > 0))
        return (sl_diagnosis){0};
    self->seconds = 1e-9 * COUNT(nanoseconds) / kernel->count;
    self->blocks = kernel->blocks / kernel->count;
    self->busiest = busiest_unit(self);
    check_atomics(self);
    check_coalescing(self);
    check_divergence(self);
    check_banks(self);
    check_spills(self);
    check_shape(self);
    check_waiting(self);
    return sl_conclude(&self->found, lead, (sl_diagnosis){"none", limit_of(self)});
}
