// The supervisor: takes a plan through its rounds in a folder, and appends each round to the record there.
#ifndef SL_RUN_SESSION_H
#define SL_RUN_SESSION_H

#include "results/table.h"

typedef struct sl_session sl_session;

// Locks the folder and measures the ceilings. An earlier run there is continued, or else moves to history/.
sl_session *sl_session_open(sl_plan *plan, const char *folder, bool resume, sl_error *error);
// Whether that would be refused. It makes the folder, but changes no run in it.
bool sl_session_could_open(sl_plan *plan, const char *folder, bool resume, sl_error *error);

bool sl_session_is_done(const sl_session *session);
// One pass over the cases that are furthest behind, with fresh workers. No worker is alive afterwards.
bool sl_session_round(sl_session *session, sl_error *error);
// Gives a case that is ok as many rounds again, of the same length.
void sl_session_double_rounds(sl_session *session, const sl_result *result);
// steps.c: for a session that is done. Returns whether some revisions are to have more rounds.
bool sl_session_prolong_steps(sl_session *session, const sl_plan *plan);

// For a session that is done: profiles the cases that are ok, unless they have been.
bool sl_session_profile(sl_session *session, sl_error *error);

const sl_results *sl_session_results(sl_pool *pool, const sl_session *session); // so far
// Writes those results' warnings into the record, and the CSV files. Also for a run that was cut short.
bool sl_session_finish(sl_session *session, const sl_results *results, sl_error *error);
// Unlocks the folder. The session's memory belongs to the plan's pool. Takes NULL.
void sl_session_close(sl_session *session);

// profile.c: gives each of these results its profile, and appends that to the journal.
typedef SL_LIST(sl_result *) sl_results_to_profile;
bool sl_profile_results(sl_results_to_profile results, const sl_run *run, int journal, const char *scratch,
                        sl_error *error);

// ceilings.c: adds to a plan the limits that its cases can use, and gives each case the name of its own.
void sl_measure_ceilings(sl_plan *plan);

// All those of a back end's usual device. Adds none for a back end that has none of its own.
bool sl_measure_backend(sl_pool *pool, const sl_backend_info *backend, sl_ceilings_list *list,
                        sl_error *error);

// forecast.c: spots the cases that would run far over the time-out, going by the same variant on less work.
typedef struct {
    sl_pool *pool;
    sl_map *series;
    SL_LIST(struct sl_series_history) histories;
} sl_forecaster;

sl_forecaster sl_new_forecaster(sl_pool *pool);
// Cases of one variant must come in order of rising work.
void sl_forecaster_learn(sl_forecaster *forecaster, const sl_result *result);
// Returns why a case seems hopeless, or NULL. If the forecast is sure, that becomes the case's reason to
// skip. If not, the case gets the time-out of a trial, and is to be skipped only if it runs over that.
const char *sl_apply_forecast(sl_forecaster *forecaster, sl_case *c);
// For a case that ran over its trial. Larger ones then get none.
void sl_forecast_held(sl_forecaster *forecaster, const sl_case *c);

#endif
