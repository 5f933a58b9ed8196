// Each thread takes a run of the visits, or a part of the copy.
#include "host_reads.h"

#include <omp.h>
#include <string.h>

static void run(sl_call *call) {
    const uint32_t *table = call->data[TABLE];
    uint32_t *result = call->data[RESULT], sum = 0;
    bool copies = pattern_of(call)->copies;
    int64_t count = copies ? call->width : pattern_of(call)->visits;
#pragma omp parallel reduction(+ : sum)
    {
        int64_t begin = sl_share(count, omp_get_thread_num(), omp_get_num_threads());
        int64_t end = sl_share(count, omp_get_thread_num() + 1, omp_get_num_threads());
        if (copies)
            memcpy(result + begin, table + begin, (size_t)(end - begin) * sizeof *table);
        else
            sum += sum_visits(call, begin, end);
    }
    if (!copies)
        *result = sum;
}

SL_VARIANT(.summary = "the reads or the memcpy, split among threads", .run = run);
