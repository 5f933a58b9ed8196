// Requests and replies in JSON.
#include "model/protocol.h"

sl_request sl_request_to(sl_operation op) {
    sl_request request;
    sl_schema_clear(&sl_request_schema, &request);
    request.op = op;
    request.memory = (sl_memory_layout){SL_USUAL_CACHE_BYTES, SL_USUAL_CACHE_BYTES, 0, 1};
    return request;
}

const char *const sl_beat_names[] = {"call", "pause", "strict"};

static const sl_schema OPERATION =
    SL_ENUM_SCHEMA("an operation", "quit", "list", "describe", "inspect", "probe", "ceilings", "plan", "run");

#define WANT(field) SL_MEMBER(sl_wanted_ceilings, field, &sl_as_flag)
static const sl_schema WANTED =
    SL_STRUCT_SCHEMA(sl_wanted_ceilings, WANT(f32), WANT(f64), WANT(tensor), WANT(slow));

#define LAYOUT(field) SL_MEMBER(sl_memory_layout, field, &sl_as_double)
static const sl_schema MEMORY =
    SL_STRUCT_SCHEMA(sl_memory_layout, LAYOUT(cache_bytes), LAYOUT(all_caches_bytes),
                     LAYOUT(core_cache_bytes), LAYOUT(numa_nodes));

#define ROW(...) SL_MEMBER(sl_request, __VA_ARGS__)
const sl_schema sl_request_schema = SL_STRUCT_SCHEMA(
    sl_request, ROW(op, &OPERATION), ROW(algorithm, &sl_as_text), ROW(modules, &sl_module_schema, SL_ARRAY),
    SL_MEMBER_AS("", sl_request, subject, &sl_case_schema), ROW(ranks_on_first_host, &sl_as_count),
    ROW(round, &sl_as_count), ROW(untimed, &sl_as_flag), ROW(once, &sl_as_flag), ROW(lenient, &sl_as_flag),
    ROW(trace, &sl_as_flag), ROW(profile, &sl_as_flag), ROW(counters, &sl_as_flag), ROW(scratch, &sl_as_text),
    ROW(pictures, &sl_as_text), ROW(output, &sl_as_text), ROW(wanted, &WANTED), ROW(threads, &sl_as_count),
    ROW(device, &sl_as_text), ROW(memory, &MEMORY));

const sl_schema sl_names_schema = SL_STRUCT_SCHEMA(sl_name_list, {"", 0, &sl_as_text, SL_ARRAY});
const sl_schema sl_contents_schema = SL_STRUCT_SCHEMA(
    sl_inspection, SL_MEMBER(sl_inspection, algorithm, &sl_as_text),
    SL_MEMBER(sl_inspection, variants, &sl_variant_schema, SL_ARRAY),
    SL_MEMBER(sl_inspection, imports, &sl_as_text, SL_ARRAY), SL_MEMBER(sl_inspection, lack, &sl_as_text));
const sl_schema sl_refusal_schema = SL_STRUCT_SCHEMA(sl_refusal, SL_MEMBER(sl_refusal, problem, &sl_as_text),
                                                     SL_MEMBER(sl_refusal, exit, &sl_as_count));
