// Zhao's model of parallel time. Its only inputs are each operation's time for one item on one node.
#include "pipeline.h"

enum { TRIES = 5 };
// Long enough to hide the clock and a launch.
static const double TRIAL_SECONDS = 500e-6;

static double cost_of(const sl_call *call, pipeline_trial *trial, int operation, int64_t count,
                      int64_t most) {
    trial(call, operation, count); // loads the code
    double seconds = trial(call, operation, count);
    while (seconds < TRIAL_SECONDS && 2 * count <= most) {
        count *= 2;
        seconds = trial(call, operation, count);
    }
    for (int i = 1; i < TRIES; i++)
        seconds = fmin(seconds, trial(call, operation, count));
    return seconds / (double)count;
}

const pipeline_costs *pipeline_measure_costs(const sl_call *call, pipeline_trial *trial, int64_t unit,
                                             int64_t most) {
    static pipeline_costs costs;
    for (int operation = 0; call->first && !sl_failed(call) && operation < pipeline_of(call)->operations;
         operation++)
        costs.seconds[operation] = cost_of(call, trial, operation, unit, most);
    return &costs;
}

// Each of n nodes takes l / n items through all operations.
void pipeline_forecast_by_data(const sl_call *call, const pipeline_costs *costs, int nodes) {
    double sum = 0;
    for (int operation = 0; operation < pipeline_of(call)->operations; operation++)
        sum += costs->seconds[operation];
    sl_set_outcome(call->problem, "nodes", nodes);
    sl_set_outcome(call->problem, "model_s", (double)call->width / nodes * sum);
}

// Each operation has a node, which takes all l items. The slowest sets the time.
void pipeline_forecast_by_task(const sl_call *call, const pipeline_costs *costs) {
    double most = 0;
    for (int operation = 0; operation < pipeline_of(call)->operations; operation++)
        most = fmax(most, costs->seconds[operation]);
    sl_set_outcome(call->problem, "nodes", pipeline_of(call)->operations);
    sl_set_outcome(call->problem, "model_s", (double)call->width * most);
}
