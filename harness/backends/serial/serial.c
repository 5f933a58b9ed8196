// The serial back end: one core.
#include "backends/host/host.h"
#include "backends/host/runtimes.h"

static void begin(sl_job *job) {
    sl_runtimes_begin(job);
    sl_host_begin(job);
}

sl_backend sl_this_backend(void) {
    return (sl_backend){
        .probe = sl_host_probe,
        .plan = sl_host_plan,
        .open = sl_runtimes_open,
        .begin = begin,
        .sample = sl_host_sample,
        .watts = sl_host_watts,
        .end = sl_host_end,
        .profile = sl_host_profile,
    };
}
