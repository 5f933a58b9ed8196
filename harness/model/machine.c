// Facts about a machine, and their form in JSON.
#include "model/machine.h"

#include "base/text.h"

double sl_last_cache_bytes(sl_memory_layout memory, int threads) {
    return fmin(memory.all_caches_bytes, threads * memory.cache_bytes);
}

const sl_probe *sl_probe_of(sl_probes probes, const char *backend) {
    static const sl_probe none;
    SL_FOR_EACH (probe, probes)
        if (sl_same(probe->backend, backend))
            return probe;
    return &none;
}

const sl_ceilings *sl_ceilings_named(sl_ceilings_list list, const char *name) {
    static sl_ceilings none;
    SL_FOR_EACH (ceilings, list)
        if (sl_same(ceilings->name, name))
            return ceilings;
    sl_schema_clear(&sl_ceilings_schema, &none);
    return &none;
}

double sl_ceiling_gflops(const sl_ceilings *ceilings, const char *arithmetic) {
    if (sl_same(arithmetic, "tensor"))
        return ceilings->tensor_gflops;
    return sl_same(arithmetic, "f64") ? ceilings->f64_gflops : ceilings->f32_gflops;
}

#define TEXT(type, field) SL_MEMBER(type, field, &sl_as_text)
#define NUMBER(type, field) SL_MEMBER(type, field, &sl_as_double)
#define OTHERS(type, field) SL_MEMBER_AS("", type, field, &sl_as_named_value, SL_KEYED)

const sl_schema sl_machine_schema = SL_STRUCT_SCHEMA(
    sl_machine, TEXT(sl_machine, cpu), TEXT(sl_machine, vectors), NUMBER(sl_machine, cores),
    NUMBER(sl_machine, usable_cores), NUMBER(sl_machine, physical_cores), NUMBER(sl_machine, sockets),
    NUMBER(sl_machine, numa_nodes), NUMBER(sl_machine, cache_bytes), NUMBER(sl_machine, memory_bytes),
    NUMBER(sl_machine, usable_memory_bytes), TEXT(sl_machine, os), TEXT(sl_machine, kernel),
    SL_MEMBER(sl_machine, environment, &sl_as_values));

const sl_schema sl_build_schema =
    SL_STRUCT_SCHEMA(sl_build, TEXT(sl_build, version), TEXT(sl_build, compiler), TEXT(sl_build, flags),
                     TEXT(sl_build, cuda_compiler), TEXT(sl_build, cuda_flags),
                     SL_MEMBER_AS("cJSON", sl_build, json_library, &sl_as_text));

const sl_schema sl_hosts_schema =
    SL_STRUCT_SCHEMA(sl_hosts, SL_MEMBER(sl_hosts, arguments, &sl_as_text, SL_ARRAY | SL_ALWAYS),
                     TEXT(sl_hosts, hostfile), TEXT(sl_hosts, slurm_job), NUMBER(sl_hosts, count),
                     NUMBER(sl_hosts, slots), NUMBER(sl_hosts, first_slots), NUMBER(sl_hosts, cores));

static const sl_schema DEVICE = SL_STRUCT_SCHEMA(sl_device_info, TEXT(sl_device_info, name),
                                                 TEXT(sl_device_info, type), OTHERS(sl_device_info, facts));

const sl_schema sl_probe_schema =
    SL_STRUCT_SCHEMA(sl_probe, OTHERS(sl_probe, facts), SL_MEMBER(sl_probe, devices, &DEVICE, SL_ARRAY),
                     SL_MEMBER(sl_probe, available, &sl_as_flag, SL_ALWAYS), TEXT(sl_probe, reason));

const sl_schema sl_ceilings_schema = SL_STRUCT_SCHEMA(
    sl_ceilings, NUMBER(sl_ceilings, threads), NUMBER(sl_ceilings, cache_bytes),
    NUMBER(sl_ceilings, memory_gbps), NUMBER(sl_ceilings, memory_theoretical_gbps),
    NUMBER(sl_ceilings, cache_gbps), NUMBER(sl_ceilings, launch_s), NUMBER(sl_ceilings, cores),
    NUMBER(sl_ceilings, clock_ghz), NUMBER(sl_ceilings, f32_per_cycle),
    NUMBER(sl_ceilings, f32_theoretical_gflops), NUMBER(sl_ceilings, f32_gflops),
    NUMBER(sl_ceilings, f64_per_cycle), NUMBER(sl_ceilings, f64_theoretical_gflops),
    NUMBER(sl_ceilings, f64_gflops), NUMBER(sl_ceilings, tensor_gflops), NUMBER(sl_ceilings, download_gbps),
    NUMBER(sl_ceilings, upload_gbps));
