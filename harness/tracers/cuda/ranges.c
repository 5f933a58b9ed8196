// The counters of each launch, from CUPTI's range profiler, which toolkits have from 12.6 on.
#include "tracers/cuda/tracer.h"

#include <math.h>

#if __has_include(<cupti_range_profiler.h>)
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>

// Each of CUPTI's functions takes a struct that begins with its own size.
#define PARAMETERS(type, ...) ((type){type##_STRUCT_SIZE, NULL, __VA_ARGS__})
#define CUPTI(function, parameters) sl_cupti_ok(self.log, "counters", function(parameters), #function)

#define NAMES_OF(key, ...) {__VA_ARGS__},
static const char *const METRICS[][2] = {SL_EACH_GPU_COUNTER(NAMES_OF, NAMES_OF)};
enum { MOST_PASSES = 64 };

// What to count on a card, which takes long to work out, and so is kept.
static struct {
    CUdevice device;
    CUpti_Profiler_Host_Object *host;
    const char *metrics[SL_GPU_COUNTERS]; // those that it has
    int counter_of[SL_GPU_COUNTERS];
    size_t metric_count;
    uint8_t *availability, *config;
    size_t config_bytes;
    bool is_ready;
} card;

static struct {
    sl_event_log *log;
    CUpti_RangeProfiler_Object *profiler;
    uint8_t *data;
    size_t data_bytes;
    int passes;
    bool is_complete; // a last pass has ended, and has not been read
    size_t ranges_read;
} self;

// The driver's library is in the process by now, and a machine that builds this need not have it.
static bool find_context(CUcontext *context, CUdevice *device) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    CUresult (*current)(CUcontext *) = driver ? dlsym(driver, "cuCtxGetCurrent") : NULL;
    CUresult (*its_device)(CUdevice *) = driver ? dlsym(driver, "cuCtxGetDevice") : NULL;
    bool found =
        current && its_device && current(context) == CUDA_SUCCESS && its_device(device) == CUDA_SUCCESS;
    return sl_cupti_ok(self.log, "counters", found ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_CONTEXT,
                       "cuCtxGetCurrent");
}

static bool open_host(CUcontext context, CUdevice device) {
    __auto_type start = PARAMETERS(CUpti_Profiler_Initialize_Params);
    __auto_type chip = PARAMETERS(CUpti_Device_GetChipName_Params, .deviceIndex = (size_t)device);
    __auto_type available = PARAMETERS(CUpti_Profiler_GetCounterAvailability_Params, .ctx = context);
    if (!CUPTI(cuptiProfilerInitialize, &start) || !CUPTI(cuptiDeviceGetChipName, &chip) ||
        !CUPTI(cuptiProfilerGetCounterAvailability, &available))
        return false;
    available.pCounterAvailabilityImage = card.availability =
        calloc(available.counterAvailabilityImageSize, 1);
    __auto_type host =
        PARAMETERS(CUpti_Profiler_Host_Initialize_Params, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                   .pChipName = chip.pChipName, .pCounterAvailabilityImage = card.availability);
    bool opened =
        CUPTI(cuptiProfilerGetCounterAvailability, &available) && CUPTI(cuptiProfilerHostInitialize, &host);
    card.host = opened ? host.pHostObject : NULL;
    return opened;
}

static bool card_has(const char *metric) {
    __auto_type question = PARAMETERS(CUpti_Profiler_Host_GetMetricProperties_Params,
                                      .pHostObject = card.host, .pMetricName = metric);
    return metric && cuptiProfilerHostGetMetricProperties(&question) == CUPTI_SUCCESS;
}

// All the metrics go in at once: each addition takes passes of its own, and one that fails spoils the rest.
static bool schedule_metrics(void) {
    for (int i = 0; i < SL_GPU_COUNTERS; i++) {
        const char *metric = card_has(METRICS[i][0]) ? METRICS[i][0] : METRICS[i][1];
        card.metrics[card.metric_count] = metric;
        card.counter_of[card.metric_count] = i;
        card.metric_count += card_has(metric);
    }
    __auto_type all = PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params, .pHostObject = card.host,
                                 .ppMetricNames = card.metrics, .numMetrics = card.metric_count);
    __auto_type size = PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params, .pHostObject = card.host);
    if (!CUPTI(cuptiProfilerHostConfigAddMetrics, &all) || !CUPTI(cuptiProfilerHostGetConfigImageSize, &size))
        return false;
    card.config = calloc(card.config_bytes = size.configImageSize, 1);
    __auto_type image = PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params, .pHostObject = card.host,
                                   .configImageSize = card.config_bytes, .pConfigImage = card.config);
    return CUPTI(cuptiProfilerHostGetConfigImage, &image);
}

static bool know_card(CUcontext context, CUdevice device) {
    if (card.is_ready && card.device == device)
        return true;
    if (card.host)
        cuptiProfilerHostDeinitialize(
            &PARAMETERS(CUpti_Profiler_Host_Deinitialize_Params, .pHostObject = card.host));
    free(card.availability);
    free(card.config);
    card = (__typeof__(card)){device};
    card.is_ready = open_host(context, device) && schedule_metrics();
    return card.is_ready;
}

static bool open_profiler(CUcontext context, size_t ranges, bool replays) {
    __auto_type enable = PARAMETERS(CUpti_RangeProfiler_Enable_Params, .ctx = context);
    if (!CUPTI(cuptiRangeProfilerEnable, &enable))
        return false;
    self.profiler = enable.pRangeProfilerObject;
    __auto_type size =
        PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params, .pRangeProfilerObject = self.profiler,
                   .pMetricNames = card.metrics, .numMetrics = card.metric_count, .maxNumOfRanges = ranges,
                   .maxNumRangeTreeNodes = (uint32_t)ranges);
    if (!CUPTI(cuptiRangeProfilerGetCounterDataSize, &size))
        return false;
    self.data = calloc(self.data_bytes = size.counterDataSize, 1);
    __auto_type image = PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
                                   .pRangeProfilerObject = self.profiler, .counterDataSize = self.data_bytes,
                                   .pCounterData = self.data);
    __auto_type settings = PARAMETERS(
        CUpti_RangeProfiler_SetConfig_Params, .pRangeProfilerObject = self.profiler,
        .configSize = card.config_bytes, .pConfig = card.config, .counterDataImageSize = self.data_bytes,
        .pCounterDataImage = self.data, .range = CUPTI_AutoRange,
        .replayMode = replays ? CUPTI_KernelReplay : CUPTI_UserReplay, .maxRangesPerPass = ranges,
        .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
    return CUPTI(cuptiRangeProfilerCounterDataImageInitialize, &image) &&
           CUPTI(cuptiRangeProfilerSetConfig, &settings);
}

bool sl_open_ranges(sl_event_log *log, size_t launches, bool replays) {
    CUcontext context = NULL;
    CUdevice device = 0;
    self = (__typeof__(self)){log};
    if (find_context(&context, &device) && know_card(context, device) &&
        open_profiler(context, launches < SL_MOST_COUNTED ? launches : SL_MOST_COUNTED, replays))
        return true;
    sl_close_ranges();
    return false;
}

bool sl_begin_pass(void) {
    __auto_type start = PARAMETERS(CUpti_RangeProfiler_Start_Params, .pRangeProfilerObject = self.profiler);
    return CUPTI(cuptiRangeProfilerStart, &start);
}

bool sl_end_pass(void) {
    __auto_type stop = PARAMETERS(CUpti_RangeProfiler_Stop_Params, .pRangeProfilerObject = self.profiler);
    if (!CUPTI(cuptiRangeProfilerStop, &stop))
        return false;
    self.is_complete = stop.isAllPassSubmitted;
    self.passes = self.is_complete ? 0 : self.passes + 1;
    return !self.is_complete &&
           sl_cupti_ok(self.log, "counters",
                       self.passes < MOST_PASSES ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED,
                       "cuptiRangeProfilerStop");
}

static bool read_range(size_t range, const char *kernel) {
    double values[SL_GPU_COUNTERS];
    __auto_type question = PARAMETERS(
        CUpti_Profiler_Host_EvaluateToGpuValues_Params, .pHostObject = card.host,
        .pCounterDataImage = self.data, .counterDataImageSize = self.data_bytes, .rangeIndex = range,
        .ppMetricNames = card.metrics, .numMetrics = card.metric_count, .pMetricValues = values);
    if (!CUPTI(cuptiProfilerHostEvaluateToGpuValues, &question))
        return false;
    size_t place = self.log->counted_count++;
    if (place >= SL_MOST_COUNTED)
        return false;
    sl_counted_launch *launch = &self.log->counted[place];
    snprintf(launch->kernel, sizeof launch->kernel, "%s", kernel);
    for (int i = 0; i < SL_GPU_COUNTERS; i++)
        launch->values[i] = NAN;
    for (size_t i = 0; i < card.metric_count; i++)
        launch->values[card.counter_of[i]] = values[i];
    return true;
}

void sl_read_ranges(const char *kernel) {
    __auto_type decode =
        PARAMETERS(CUpti_RangeProfiler_DecodeData_Params, .pRangeProfilerObject = self.profiler);
    __auto_type contents =
        PARAMETERS(CUpti_RangeProfiler_GetCounterDataInfo_Params, .pCounterDataImage = self.data,
                   .counterDataImageSize = self.data_bytes);
    if (self.is_complete && CUPTI(cuptiRangeProfilerDecodeData, &decode) &&
        CUPTI(cuptiRangeProfilerGetCounterDataInfo, &contents))
        while (self.ranges_read < contents.numTotalRanges && read_range(self.ranges_read++, kernel))
            continue;
    self.is_complete = false;
}

void sl_close_ranges(void) {
    if (self.profiler)
        cuptiRangeProfilerDisable(
            &PARAMETERS(CUpti_RangeProfiler_Disable_Params, .pRangeProfilerObject = self.profiler));
    free(self.data);
    self = (__typeof__(self)){self.log};
}
#else
bool sl_open_ranges(sl_event_log *log, size_t launches, bool replays) {
    (void)launches, (void)replays;
    snprintf(log->notice, sizeof log->notice,
             "no GPU counters, as they need the CUDA Toolkit 12.6 or later; install one and build again");
    return false;
}

bool sl_begin_pass(void) {
    return false;
}

bool sl_end_pass(void) {
    return false;
}

void sl_read_ranges(const char *kernel) {
    (void)kernel;
}

void sl_close_ranges(void) {
}
#endif
