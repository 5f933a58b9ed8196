// Kernels, copies and calls into CUDA, from CUPTI's activity records.
#include "tracers/cuda/tracer.h"

#include <string.h>

#define CUPTI(function, ...) sl_cupti_ok(events, "timeline", function(__VA_ARGS__), #function)

static const CUpti_ActivityKind KINDS[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                           CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME};
enum { KIND_COUNT = sizeof KINDS / sizeof *KINDS, BUFFER_BYTES = 1 << 20 };
enum { SHORTEST_CALL_NANOSECONDS = 2000 };

static sl_event_log *events;
static struct {
    uint64_t nanoseconds;
    double seconds;
} same_moment; // on CUPTI's clock and on ours

static void note(sl_event event, uint64_t start, uint64_t end, const char *name) {
    if (!start || end < start) // CUPTI had no room for the times
        return;
    event.start = same_moment.seconds + 1e-9 * (double)(int64_t)(start - same_moment.nanoseconds);
    event.end = event.start + 1e-9 * (double)(end - start);
    sl_log_event(events, event, name);
}

static void note_kernel(const CUpti_ActivityKernel9 *kernel) {
    sl_event event = {SL_KERNEL_EVENT,
                      .lane = (int)kernel->streamId,
                      .order = kernel->correlationId,
                      .bytes = kernel->staticSharedMemory + kernel->dynamicSharedMemory,
                      .blocks = (double)kernel->gridX * kernel->gridY * kernel->gridZ,
                      .threads = kernel->blockX * kernel->blockY * kernel->blockZ,
                      .registers = kernel->registersPerThread};
    char name[SL_EVENT_NAME_BYTES];
    sl_name_kernel(kernel->name, name);
    note(event, kernel->start, kernel->end, name);
}

static void note_copy(const CUpti_ActivityMemcpy5 *copy) {
    sl_event event = {SL_FILL_EVENT, .lane = (int)copy->streamId, .bytes = (double)copy->bytes};
    const char *name = "copy within the GPU";
    if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD ||
        copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA) {
        event.kind = SL_UPLOAD_EVENT;
        name = copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ? "upload, pageable" : "upload";
    }
    if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ||
        copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH) {
        event.kind = SL_DOWNLOAD_EVENT;
        name = copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ? "download, pageable" : "download";
    }
    note(event, copy->start, copy->end, name);
}

static void note_fill(const CUpti_ActivityMemset4 *fill) {
    note((sl_event){SL_FILL_EVENT, .lane = (int)fill->streamId, .bytes = (double)fill->bytes}, fill->start,
         fill->end, "memset");
}

static void note_call(const CUpti_ActivityAPI *call) {
    const char *versioned; // cudaMalloc_v3020
    if (call->end < call->start + SHORTEST_CALL_NANOSECONDS ||
        cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, call->cbid, &versioned) != CUPTI_SUCCESS)
        return;
    char name[SL_EVENT_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(versioned, "_"), versioned);
    note((sl_event){SL_DRIVER_EVENT, .lane = (int)call->threadId}, call->start, call->end, name);
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
    *buffer = calloc(BUFFER_BYTES, 1);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

// Later versions of each record keep these fields in the same place.
static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                                 size_t used) {
    (void)context, (void)stream, (void)bytes;
    for (CUpti_Activity *record = NULL; cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
        switch (events ? (int)record->kind : CUPTI_ACTIVITY_KIND_INVALID) {
        case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: note_kernel((CUpti_ActivityKernel9 *)record); break;
        case CUPTI_ACTIVITY_KIND_MEMCPY: note_copy((CUpti_ActivityMemcpy5 *)record); break;
        case CUPTI_ACTIVITY_KIND_MEMSET: note_fill((CUpti_ActivityMemset4 *)record); break;
        case CUPTI_ACTIVITY_KIND_RUNTIME: note_call((CUpti_ActivityAPI *)record); break;
        default: break;
        }
    }
    free(buffer);
}

bool sl_start_activity(sl_event_log *log) {
    events = log;
    cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM); // without it, calls get lanes of their own
    bool started = CUPTI(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
    for (int i = 0; started && i < KIND_COUNT; i++)
        started = CUPTI(cuptiActivityEnable, KINDS[i]);
    started = started && CUPTI(cuptiGetTimestamp, &same_moment.nanoseconds);
    same_moment.seconds = sl_log_now();
    if (!started)
        sl_stop_activity();
    return started;
}

void sl_flush_activity(void) {
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

void sl_stop_activity(void) {
    cuptiActivityFlushAll(0);
    for (int i = 0; i < KIND_COUNT; i++)
        cuptiActivityDisable(KINDS[i]);
    sl_flush_activity();
    events = NULL;
}
