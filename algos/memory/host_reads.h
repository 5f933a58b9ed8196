// The visits of memory.h on one CPU thread.
#ifndef HOST_READS_H
#define HOST_READS_H

#include "memory.h"

// In runs up to the slices' end, so that the inner loop is plain enough to become vectors when the stride
// is 1.
static inline uint32_t sum_visits(const sl_call *call, int64_t first, int64_t end) {
    const memory_pattern pattern = *pattern_of(call);
    const uint32_t *table = call->data[TABLE];
    uint32_t sum = 0;
    for (int64_t visit = first, run; visit < end; visit += run) {
        int64_t offset = visit * pattern.stride % pattern.span;
        run = sl_min(end - visit, pattern.stride ? sl_divide_up(pattern.span - offset, pattern.stride) : end);
        for (int64_t i = 0; i < run; i++)
            for (int slice = 0; slice < SLICES; slice++)
                sum += (table + pattern.starts[slice] + offset)[i * pattern.stride];
    }
    return sum;
}

#endif
