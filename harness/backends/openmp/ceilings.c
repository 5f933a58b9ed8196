// The CPU's measured limits, each the best of several tries with the widest vectors, and the factors of its
// theoretical peak.
#include "api/speedlab_vector.h"
#include "backends/openmp/threads.h"
#include "base/memory.h"
#include "system/files.h"
#include "system/host.h"

#include <stdlib.h>
#include <sys/mman.h>

typedef enum { READ, UPDATE, ADD_PAST_CACHE } pattern;
// Two units with a latency of four or five need ten chains, and AVX2 has sixteen registers.
enum { STREAMS = 4, CHAINS = 12, TURNS_PER_CLOCK_READING = 10000 };
// Within any CPU's second cache; and no multiple of a page for each stream, or they would share cache sets.
enum { CACHED_BYTES = STREAMS * (48 * 1024 + 1024) };

#ifdef __x86_64__
#define PROBE_BYTES 64
#define PROBE_TARGET __attribute__((target("avx512f")))
#define PROBE_STREAM(to, value) __asm__("vmovntps %1, %0" : "=m"(to) : "v"(value))
#define PROBE(name) name##_avx512
#include "backends/openmp/probes.h"

#define PROBE_BYTES 32
#define PROBE_TARGET __attribute__((target("avx2,fma")))
#define PROBE_STREAM(to, value) __asm__("vmovntps %1, %0" : "=m"(to) : "x"(value))
#define PROBE(name) name##_avx2
#include "backends/openmp/probes.h"

#define PROBE_STREAM(to, value) __asm__("movntps %1, %0" : "=m"(to) : "x"(value))
#else
#define PROBE_STREAM(to, value) ((to) = (value))
#endif
#define PROBE_BYTES 16
#define PROBE_TARGET
#define PROBE(name) name##_base
#include "backends/openmp/probes.h"

typedef struct {
    double (*move)(pattern how, char *memory, size_t bytes);
    double (*f32)(int64_t turns), (*f64)(int64_t turns);
    int bytes;
} probes;

static probes widest_probes(void) {
#ifdef __x86_64__
    if (sl_same(sl_vector_level(), "avx512"))
        return (probes){move_avx512, f32_avx512, f64_avx512, 64};
    if (sl_same(sl_vector_level(), "avx2"))
        return (probes){move_avx2, f32_avx2, f64_avx2, 32};
#endif
    return (probes){move_base, f32_base, f64_base, 16};
}

// What each thread does in one try: arithmetic, or else a pass over its own part of the memory.
typedef struct {
    double (*arithmetic)(int64_t turns);
    pattern how;
    char *memory;
    size_t bytes_each;
    double seconds; // for which to repeat it
} trial;

// In 1e9 a second, from the first thread's start to the last one's end, so that waking them stays out. They
// work to a deadline, so a slow or busy core does less and does not hold the others up.
static double best_rate(trial work, int tries) {
    probes code = widest_probes();
    double best = 0;
    while (tries-- > 0) {
        double done = 0, start = INFINITY, end = 0, deadline = 0;
#pragma omp parallel reduction(+ : done) reduction(min : start) reduction(max : end)
        {
            size_t own = work.bytes_each * (size_t)omp_get_thread_num();
#pragma omp barrier
#pragma omp single
            deadline = sl_now() + work.seconds;
            start = sl_now();
            do {
                done += work.arithmetic ? work.arithmetic(TURNS_PER_CLOCK_READING)
                                        : code.move(work.how, work.memory + own, work.bytes_each);
                end = sl_now();
            } while (end < deadline);
        }
        best = fmax(best, 1e-9 * done / (end - start));
    }
    return best;
}

static double bandwidth(int threads, size_t bytes_each, double seconds, pattern last) {
    size_t bytes = bytes_each * (size_t)threads;
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NAN;
    madvise(memory, bytes, MADV_HUGEPAGE);
    // Each thread touches its own part first, which puts the pages on its side of the machine.
#pragma omp parallel
    memset(memory + bytes_each * (size_t)omp_get_thread_num(), 0x3f, bytes_each);
    double best = 0;
    for (pattern how = READ; how <= last; how++)
        best = fmax(best, best_rate((trial){NULL, how, memory, bytes_each, seconds}, seconds > 0 ? 2 : 6));
    munmap(memory, bytes);
    return best;
}

static double seconds_to_wake_threads(void) {
    double best = INFINITY;
    for (int try = 0; try < 3; try++) {
        double start = sl_now();
        int regions = 0;
        for (; regions < 100 && sl_now() - start < 1e-3; regions++) {
#pragma omp parallel
            __asm__ volatile("");
        }
        best = fmin(best, (sl_now() - start) / regions);
    }
    return best;
}

// Additions that each wait for the one before take a cycle each. Some cores add a constant in less. Returns
// the cycles.
static double count_cycles(int64_t turns) {
    enum { ADDITIONS = 16 };
    uint64_t sum = 0, term = (uint64_t)turns;
    __asm__ volatile("" : "+r"(term));
    for (int64_t turn = 0; turn < turns; turn++)
#pragma GCC unroll 16
        for (int i = 0; i < ADDITIONS; i++) {
            sum += term;
            __asm__ volatile("" : "+r"(sum));
        }
    return ADDITIONS * (double)turns;
}

// On one core, in 1e9 a second. The tries are short, so that one of them meets no interruption.
static double best_alone(double (*work)(int64_t turns)) {
    double best = 0;
    for (int try = 0; try < 24; try++) {
        double start = sl_now(), done = work(TURNS_PER_CLOCK_READING);
        best = fmax(best, 1e-9 * done / (sl_now() - start));
    }
    return best;
}

// On a busy machine the threads may never run at the same time, and all of them can do at least what one
// does.
static double arithmetic_peak(double (*work)(int64_t turns), int tries) {
    return fmax(best_rate((trial){work, .seconds = 3e-3}, tries), best_alone(work));
}

// A virtual machine states no highest clock, and no CPU says how many units it has for multiply-adds. So
// those are counted, to the next whole number, since wide vectors may lower the clock.
static void find_theory(sl_ceilings *ceilings) {
    SL_AUTO char *kilohertz = sl_read_if_present("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
    probes code = widest_probes();
    double ghz = best_alone(count_cycles), of_a_unit = 2.0 * code.bytes / sizeof(float);
    double units = fmax(1, ceil(best_alone(code.f32) / ghz / of_a_unit - 0.2));
    ceilings->clock_ghz = fmax(ghz, kilohertz ? 1e-6 * strtod(kilohertz, NULL) : 0);
    ceilings->f32_per_cycle = units * of_a_unit;
    ceilings->f64_per_cycle = units * of_a_unit / 2;
}

void sl_cpu_ceilings(const sl_request *request, sl_ceilings *ceilings) {
    sl_wanted_ceilings wanted = request->wanted;
    omp_set_dynamic(0);
    int threads = (int)fmin(request->threads, omp_get_thread_limit());
    omp_set_num_threads(threads);
    // The last cache need not hold what the cores' own caches do.
    double cache_bytes =
        sl_last_cache_bytes(request->memory, threads) + threads * request->memory.core_cache_bytes;
    ceilings->threads = threads;
    ceilings->cache_bytes = cache_bytes;
    ceilings->cache_gbps = bandwidth(threads, CACHED_BYTES, 2e-3, UPDATE);
    ceilings->launch_s = threads > 1 ? seconds_to_wake_threads() : NAN;
    int tries = wanted.slow ? 40 : 4;
    if (wanted.f32)
        ceilings->f32_gflops = arithmetic_peak(widest_probes().f32, tries);
    if (wanted.f64)
        ceilings->f64_gflops = arithmetic_peak(widest_probes().f64, tries);
    find_theory(ceilings);
    // With too little memory to get clear of the cache, memory's bandwidth cannot be measured.
    double bytes = fmin(fmax(4 * cache_bytes, 256e6), sl_usable_memory(NULL) / 3);
    if (wanted.slow && bytes >= 2 * cache_bytes) {
        size_t pages = (size_t)(bytes / threads) / (STREAMS * (size_t)4096);
        ceilings->memory_gbps = bandwidth(threads, STREAMS * (pages * 4096 + 1024), 0, ADD_PAST_CACHE);
    }
}
