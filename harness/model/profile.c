// A profile's form in JSON, and its columns.
#include "model/profile.h"

#include "base/memory.h"

#include <string.h>

static const sl_schema KIND =
    SL_ENUM_SCHEMA("a kind of activity", "running", "set-up", "call", "driver", "region", "wait",
                   "communication", "fill", "upload", "download", "kernel");

const char *sl_event_kind_name(sl_event_kind kind) {
    return KIND.names[kind];
}

bool sl_is_on_device(sl_event_kind kind) {
    return kind >= SL_FILL_EVENT;
}

#define SPAN(...) SL_MEMBER(sl_activity, __VA_ARGS__)
static const sl_schema ACTIVITY = SL_STRUCT_SCHEMA(
    sl_activity, SPAN(kind, &KIND, SL_REQUIRED), SPAN(name, &sl_as_text, SL_REQUIRED),
    SPAN(process, &sl_as_text), SPAN(lane, &sl_as_text, SL_REQUIRED), SPAN(start, &sl_as_double, SL_REQUIRED),
    SPAN(seconds, &sl_as_double, SL_REQUIRED), SPAN(bytes, &sl_as_double));

#define SUM(...) SL_MEMBER(sl_kernel, __VA_ARGS__)
static const sl_schema KERNEL = SL_STRUCT_SCHEMA(
    sl_kernel, SUM(kind, &KIND, SL_REQUIRED), SUM(name, &sl_as_text, SL_REQUIRED),
    SUM(count, &sl_as_double, SL_REQUIRED), SUM(seconds, &sl_as_double, SL_REQUIRED),
    SUM(lanes, &sl_as_double), SUM(blocks, &sl_as_double), SUM(threads, &sl_as_double),
    SUM(registers, &sl_as_double), SUM(shared_bytes, &sl_as_double), SUM(counters, &sl_as_values));

#define ROW(...) SL_MEMBER(sl_profile, __VA_ARGS__)
const sl_schema sl_profile_schema = SL_STRUCT_SCHEMA(
    sl_profile, ROW(notices, &sl_as_text, SL_ARRAY | SL_ALWAYS), ROW(counters, &sl_as_values),
    ROW(seconds, &sl_as_double), ROW(kernels, &KERNEL, SL_ARRAY),
    SL_MEMBER_AS("cut", sl_profile, is_cut, &sl_as_flag), ROW(timeline, &ACTIVITY, SL_ARRAY));

static bool read_profile(sl_pool *pool, const struct cJSON *json, void *place) {
    sl_profile *profile = json ? sl_pool_array(pool, 1, sizeof *profile) : NULL;
    *(const sl_profile **)place = profile;
    return !json || sl_schema_read(&sl_profile_schema, pool, json, profile, &(sl_error){0});
}

static struct cJSON *write_profile(const void *place) {
    const sl_profile *profile = *(const sl_profile *const *)place;
    return profile ? sl_schema_write(&sl_profile_schema, profile) : NULL;
}

const sl_schema sl_as_profile = {sizeof(void *), .read = read_profile, .write = write_profile,
                                 .expected = "a profile"};

sl_kernel *sl_kernel_in(sl_pool *pool, sl_kernels *kernels, sl_event_kind kind, const char *name) {
    sl_kernel *kernel = SL_FIND(each, *kernels, each->kind == kind && sl_same(each->name, name));
    if (!kernel)
        *(kernel = SL_ADD(pool, kernels)) =
            (sl_kernel){kind, sl_pool_copy(pool, name), 0, 0, 0, NAN, NAN, NAN, NAN};
    return kernel;
}

const char *sl_short_kernel_name(sl_pool *pool, sl_kernels kernels, const sl_kernel *kernel) {
    enum { LONGEST = 44 };
    if (strlen(kernel->name) <= LONGEST)
        return kernel->name;
    int kept = sl_bytes_within(kernel->name, LONGEST - 4), alike = 0, number = 0;
    SL_FOR_EACH (other, kernels) {
        alike += strncmp(other->name, kernel->name, (size_t)kept) == 0;
        number = sl_same(other->name, kernel->name) ? alike : number;
    }
    return sl_pool_format(pool, "%.*s…%s", kept, kernel->name,
                          alike > 1 ? sl_word_of(" #%d", number).text : "");
}

#define NO_KEY(key, ...)
#define ITS_KEY(key, ...) #key,

void sl_add_gpu_counters(sl_pool *pool, sl_values *sum, sl_values more) {
    double before = sl_values_get(*sum, "nanoseconds").number, added = sl_values_number(more, "nanoseconds");
    SL_FOR_EACH (counter, more) {
        double old = sl_values_get(*sum, counter->name).number, value = counter->value.number;
        bool is_share = sl_strings_have(SL_STRINGS(SL_EACH_GPU_COUNTER(NO_KEY, ITS_KEY) ""), counter->name);
        sl_values_set(
            pool, sum, counter->name,
            sl_number_value(is_share ? (before * old + added * value) / (before + added) : old + value));
    }
}

#define COUNTED(its_unit, its_better) SL_MEASURED(its_unit, its_better, SL_DERIVED), .digits = 6
#define RATIO(its_better) SL_MEASURED(NULL, its_better, SL_DERIVED), .digits = 4

sl_columns sl_profile_columns(void) {
    static sl_column columns[] = {
        {"memory_bytes", "memory traffic", COUNTED("B", SL_LOWER)},
        {"memory_read_bytes", "read from memory", COUNTED("B", SL_LOWER)},
        {"memory_written_bytes", "written to memory", COUNTED("B", SL_LOWER)},
        {"l1_hit_rate", "L1 hits", RATIO(SL_HIGHER)},
        {"l2_hit_rate", "L2 hits", RATIO(SL_HIGHER)},
        {"sectors_per_load", "sectors per load", RATIO(SL_LOWER)},
        {"coalescing", "coalescing", RATIO(SL_HIGHER)},
        {"bank_conflicts", "bank conflicts", COUNTED(NULL, SL_LOWER)},
        {"divergence", "divergence", RATIO(SL_LOWER)},
        {"atomics", "atomic operations", COUNTED(NULL, SL_LOWER)},
        {"achieved_occupancy", "achieved occupancy", RATIO(SL_HIGHER)},

        {"cycles", "cycles", COUNTED(NULL, SL_LOWER)},
        {"instructions", "instructions", COUNTED(NULL, SL_LOWER)},
        {"ipc", "instructions per cycle", RATIO(SL_HIGHER)},
        {"cache_misses", "cache misses", COUNTED(NULL, SL_LOWER)},
        {"branch_misses", "branch misses", COUNTED(NULL, SL_LOWER)},
        {"page_faults", "page faults", COUNTED(NULL, SL_LOWER)},
        {"context_switches", "context switches", COUNTED(NULL, SL_LOWER)},

        {"cause", "cause", .type = SL_TEXT_VALUE, .origin = SL_DERIVED},
        {"diagnosis", "diagnosis", .type = SL_TEXT_VALUE, .origin = SL_DERIVED},
    };
    for (size_t i = 0; i < SL_LENGTH(columns); i++)
        columns[i].field = columns[i].name;
    return (sl_columns){columns, SL_LENGTH(columns)};
}
