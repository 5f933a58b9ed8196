// The back ends that exist.
#include "base/backend_kinds.h"

#include "base/text.h"

const sl_backend_kind sl_backend_kinds[] = {
    {"serial", "", false},
    {"openmp", "threads", false},
    {"mpi", "ranks,threads", true},
    {"cuda", "transfer,device,gpu_memory,cpu_share", false},
    {"mpi-cuda", "ranks,transfer", true},
    {"opencl", "device", false},
    {"openacc", "", false},
    {0},
};

const sl_backend_kind *sl_backend_kind_named(const char *name) {
    for (const sl_backend_kind *kind = sl_backend_kinds; kind->name; kind++)
        if (sl_same_name(kind->name, name))
            return kind;
    return NULL;
}
