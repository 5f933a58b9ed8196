// The supervisor.
#include "run/session.h"

#include "launch/launch.h"
#include "record/folder.h"
#include "results/csv.h"
#include "stats/effort.h"
#include "system/files.h"
#include "system/interrupt.h"
#include "system/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    sl_result *result;
    size_t problem;   // numbered in the order of the plan
    int done, wanted; // rounds
    double seconds;   // that its last round took; 0 before the first
} task;

struct sl_session {
    sl_run *run;
    int lock, journal;
    const char *place, *scratch; // absolute, for the workers
    SL_LIST(task) tasks;
    task **task_of;    // for each of the run's results
    bool *illustrated; // for each problem
    sl_forecaster forecaster;
    // For the time left. Tasks that have been timed count in seconds, and the others in rounds.
    double seconds_spent, rounds_run, seconds_left, rounds_left;
};

// A check or one side of a comparison needs no ceilings, curves or pictures.
static bool gets_report(const sl_plan *plan) {
    return !plan->untimed && !plan->compared;
}

// A case's rounds are set against those of its other revisions, so each must have as many.
static bool is_paired(const sl_case *c) {
    return sl_has_axis(c, "revision");
}

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

// Worker by worker, by rising work, with a problem's variants together.
static int in_running_order(const void *left, const void *right) {
    const task *a = left, *b = right;
    const sl_case *first = a->result->subject, *second = b->result->subject;
    int order = compare(first->backend->order, second->backend->order);
    order = order ? order : compare(sl_axis_number(first, "ranks", 0), sl_axis_number(second, "ranks", 0));
    order = order ? order : compare(sl_case_work(first), sl_case_work(second));
    order = order ? order : compare((double)a->problem, (double)b->problem);
    return order ? order : compare((double)(a->result - b->result), 0);
}

// Whatever was not ok starts again from its first round.
static void count_rounds(task *each, const sl_plan *plan) {
    const sl_case *c = each->result->subject;
    each->done = sl_result_rounds_done(each->result);
    // A resumed case that cannot run on this node keeps the rounds that it has.
    if (each->done > 0)
        each->wanted = c->plan.skip ? each->done : sl_result_rounds_wanted(each->result);
    else if (c->plan.skip || plan->untimed)
        each->wanted = 1;
    else
        each->wanted = sl_rounds_for(0, c->measure.iterations, c->measure.rounds);
}

// Adds a task's remaining rounds to the estimate of the time left, or takes them out.
static void account(sl_session *session, const task *each, int sign) {
    int rounds = each->result->subject->plan.skip ? 0 : sign * (each->wanted - each->done);
    session->seconds_left += rounds * each->seconds;
    session->rounds_left += each->seconds == 0 ? rounds : 0;
}

static void list_tasks(sl_session *session, const sl_plan *plan) {
    const sl_run *run = session->run;
    sl_map *problems = sl_pool_map(plan->pool);
    session->illustrated = sl_pool_array(plan->pool, run->results.count, sizeof(bool));
    session->task_of = sl_pool_array(plan->pool, run->results.count, sizeof(task *));
    SL_FOR_EACH (c, plan->cases) {
        task *each = SL_ADD(plan->pool, &session->tasks);
        *each = (task){sl_run_find(run, c->id),
                       sl_map_number(problems, sl_case_digest(c, SL_PROBLEM_FIELDS).text)};
        count_rounds(each, plan);
        account(session, each, 1);
        session->illustrated[each->problem] |= each->done > 0;
    }
    if (session->tasks.at)
        qsort(session->tasks.at, session->tasks.count, sizeof(task), in_running_order);
    SL_FOR_EACH (each, session->tasks)
        session->task_of[each->result - run->results.at] = each;
}

// Writes nothing.
static sl_run *run_for(sl_plan *plan, const char *folder, bool resume, sl_error *error) {
    sl_digest_inputs(plan);
    if (!resume || !sl_folder_has_run(folder))
        return sl_folder_is_fit(folder, error) ? sl_run_new(plan, folder) : NULL;
    const sl_run *stored = sl_run_load(plan->pool, folder, error);
    return stored ? sl_resumed_run(stored, plan, error) : NULL;
}

static bool holds_folder(const sl_session *session, sl_error *error) {
    return sl_folder_is_held(session->lock, session->run->folder, error);
}

static bool begin_record(sl_session *session, sl_plan *plan, const char *folder, bool resume,
                         sl_error *error) {
    sl_run *run = session->run = run_for(plan, folder, resume, error);
    if (!run || (run->plan == plan && !sl_folder_make_room(folder, error)) || !sl_run_save_plan(run, error))
        return false;
    session->journal = sl_journal_open(folder, error);
    if (session->journal < 0 || !gets_report(plan))
        return session->journal >= 0;
    sl_measure_ceilings(run->plan);
    return holds_folder(session, error) && sl_run_save_plan(run, error);
}

bool sl_session_could_open(sl_plan *plan, const char *folder, bool resume, sl_error *error) {
    int lock = sl_folder_lock(folder, error);
    bool could = lock >= 0 && run_for(plan, folder, resume, error);
    close(lock);
    return could;
}

sl_session *sl_session_open(sl_plan *plan, const char *folder, bool resume, sl_error *error) {
    sl_session *session = sl_pool_array(plan->pool, 1, sizeof *session);
    *session = (sl_session){
        .lock = sl_folder_lock(folder, error), .journal = -1, .forecaster = sl_new_forecaster(plan->pool)};
    if (session->lock < 0 || !begin_record(session, plan, folder, resume, error)) {
        sl_session_close(session);
        return NULL;
    }
    session->place = sl_absolute_path(plan->pool, folder);
    session->scratch = sl_path_in(plan->pool, session->place, ".scratch");
    sl_remove_tree(session->scratch);
    list_tasks(session, plan);
    return session;
}

// The rounds that the cases furthest behind have had; -1 when all have had all of theirs.
static int fewest_rounds(const sl_session *session) {
    int fewest = -1;
    SL_FOR_EACH (each, session->tasks)
        if (each->done < each->wanted && (fewest < 0 || each->done < fewest))
            fewest = each->done;
    return fewest;
}

bool sl_session_is_done(const sl_session *session) {
    return fewest_rounds(session) < 0;
}

static void show_progress(sl_pool *pool, const sl_session *session, const task *each) {
    const sl_plan *plan = session->run->plan;
    const char *stage = plan->untimed ? sl_pool_format(pool, "%s: checking", plan->spec.name)
                                      : sl_pool_format(pool, "%s: round %d", plan->spec.name, each->done + 1);
    if (plan->compared && plan->revisions.count == 2)
        stage = sl_pool_format(pool, "%s: %s against %s", plan->spec.name, plan->revisions.at[1].name,
                               plan->revisions.at[0].name);
    double usual = session->rounds_run > 0 ? session->seconds_spent / session->rounds_run : NAN;
    double left = session->seconds_left + session->rounds_left * usual;
    sl_progress_show(stage, sl_case_label(pool, each->result->subject),
                     left > 0 ? session->seconds_spent / (session->seconds_spent + left) : 0, left);
}

static sl_request request_for(sl_pool *pool, const sl_session *session, const task *each) {
    const sl_case *c = each->result->subject;
    sl_request request = sl_request_about(session->run->plan, SL_RUN_ROUND, c);
    request.round = each->done + 1;
    request.scratch = session->scratch;
    request.lenient =
        each->done > 0 && SL_ANY(round, each->result->rounds, sl_values_get(round->values, "lenient").type);
    // A slow call would get too few rounds for a step to show. Programs get fewer only if they take very
    // long.
    if (each->done > 0 || (is_paired(c) && !session->run->plan->programs))
        request.subject.measure.rounds = each->wanted;
    request.trace = each->done == 0 && gets_report(session->run->plan);
    if (request.trace && !session->illustrated[each->problem])
        request.pictures = sl_pool_format(pool, "%s/pictures/%s-%.6s-", session->place, sl_or(c->size, ""),
                                          sl_case_digest(c, SL_PROBLEM_FIELDS).text);
    return request;
}

// Where the spec leaves the effort open, a case whose rounds disagree gets more. Only its rounds decide, and
// the last one stores the decision, so a resumed run goes on in the same way.
static int rounds_to_plan(sl_pool *pool, const sl_result *before, const sl_round *round) {
    if (round->status != SL_OK || round->number != round->planned || round->number == 1 ||
        !sl_leaves_effort_open(before->subject) || is_paired(before->subject))
        return round->planned;
    sl_result result = {before->subject};
    double seconds = 0;
    for (size_t i = 0; i <= before->rounds.count; i++) {
        const sl_round *each = i < before->rounds.count ? &before->rounds.at[i] : round;
        *SL_ADD(pool, &result.rounds) = *each;
        SL_FOR_VALUE (sample, sl_round_samples(each, "total"))
            seconds += sample;
    }
    SL_FOR_STRING (timer, SL_STRINGS("compute", "total")) {
        sl_numbers times = sl_result_medians(pool, &result, timer);
        if (sl_rounds_disagree(sl_rounds_range(times.at, times.count)))
            return sl_rounds_to_settle(round->number, seconds);
    }
    return round->planned;
}

static bool keep_round(sl_pool *pool, sl_session *session, task *each, sl_round round, sl_error *error) {
    const sl_run *run = session->run;
    round.case_id = each->result->subject->id;
    round.number = each->done + 1;
    round.planned = rounds_to_plan(pool, each->result, &round);
    // A fault says nothing against a later attempt on other data.
    if (sl_is_fault(round.status))
        sl_values_set(run->plan->pool, &round.values, "input_digest",
                      sl_text_value(each->result->subject->input_digest));
    if (round.log) {
        // Named for its contents, so cases share a build's, and a later fault overwrites none.
        sl_word hash = sl_show_hash(sl_hash(0, round.log, strlen(round.log)));
        const char *name = sl_pool_format(pool, "output/%s.txt", hash.text);
        if (!sl_exists(sl_path_in(pool, run->folder, name)) &&
            !sl_folder_put_text(run->folder, name, round.log, error))
            return false;
        round.reason = sl_pool_format(run->plan->pool, "%s (all of it is in %s)", round.reason, name);
    }
    // What is not in the record must not reach the CSV files either.
    if (!sl_journal_append(session->journal, run->folder, &round, error))
        return false;
    sl_result_add(run->plan->pool, each->result, round);
    each->done = each->wanted;
    if (round.status == SL_OK) {
        count_rounds(each, run->plan);
        session->illustrated[each->problem] = true;
    } else if (sl_is_fault(round.status)) {
        sl_say("%s: %s: %s", sl_case_label(pool, each->result->subject), sl_status_name(round.status),
               sl_result_reason(each->result));
    }
    return SL_ALL(picture, round.pictures, sl_folder_claim(run->folder, picture->file, error));
}

// A clock that stands still while a program is built.
static double seconds_of_rounds(const sl_session *session) {
    const sl_programs *programs = session->run->plan->programs;
    return sl_now() - (programs ? programs->build_seconds : 0);
}

static bool run_task(sl_session *session, task *each, sl_runner *runner, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_request request = request_for(pool, session, each);
    bool may_run = !request.subject.plan.skip;
    const char *hopeless =
        may_run && each->done == 0 ? sl_apply_forecast(&session->forecaster, &request.subject) : NULL;
    if (!request.subject.plan.skip)
        show_progress(pool, session, each);
    double start = seconds_of_rounds(session);
    sl_round round;
    if (!sl_runner_run(runner, session->run->plan, request, &round, error) || !holds_folder(session, error))
        return false;
    if (hopeless && round.status == SL_TIMED_OUT) {
        round = sl_round_of(SL_SKIPPED, hopeless);
        sl_forecast_held(&session->forecaster, &request.subject);
    }
    account(session, each, -1);
    each->seconds = seconds_of_rounds(session) - start;
    session->seconds_spent += each->seconds;
    session->rounds_run += may_run;
    bool kept = keep_round(pool, session, each, round, error);
    account(session, each, 1);
    return kept;
}

bool sl_session_round(sl_session *session, sl_error *error) {
    int behind = fewest_rounds(session);
    sl_runner runner = {0};
    bool well = true;
    // Every other pass over revisions runs backwards, so that none always follows another.
    size_t count = session->tasks.count;
    bool backwards = session->run->plan->revisions.count > 1 && behind % 2 == 1;
    for (size_t i = 0; i < count; i++) {
        task *each = &session->tasks.at[backwards ? count - 1 - i : i];
        if (well && each->done == behind && each->done < each->wanted)
            well = !sl_interrupted(error) && run_task(session, each, &runner, error);
        if (well && behind == 0)
            sl_forecaster_learn(&session->forecaster, each->result);
    }
    sl_runner_stop(&runner);
    sl_progress_clear();
    sl_error later;
    return sl_both(well, error, sl_journal_sync(session->journal, session->run->folder, &later), &later);
}

void sl_session_double_rounds(sl_session *session, const sl_result *result) {
    task *each = session->task_of[result - session->run->results.at];
    account(session, each, -1);
    each->wanted *= 2;
    account(session, each, 1);
    if (sl_leaves_effort_open(each->result->subject))
        return; // and so it stays, for --resume
    sl_measuring *measure = &each->result->subject->measure;
    measure->rounds = each->wanted;
    measure->iterations *= measure->iterations == SL_AUTOMATIC ? 1 : 2;
}

bool sl_session_profile(sl_session *session, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_results_to_profile results = {0};
    SL_FOR_EACH (each, session->tasks)
        if (sl_result_is_ok(each->result) && !each->result->profile && !each->result->subject->plan.skip)
            *SL_ADD(pool, &results) = each->result;
    return holds_folder(session, error) &&
           sl_profile_results(results, session->run, session->journal, session->scratch, error);
}

const sl_results *sl_session_results(sl_pool *pool, const sl_session *session) {
    return sl_results_of(pool, session->run);
}

bool sl_session_finish(sl_session *session, const sl_results *results, sl_error *error) {
    sl_plan *plan = session->run->plan;
    sl_strings_merge(plan->pool, &plan->warnings, results->warnings);
    if (!holds_folder(session, error))
        return false;
    sl_remove_tree(session->scratch);
    return sl_run_save_plan(session->run, error) && sl_write_csv_files(results, error);
}

void sl_session_close(sl_session *session) {
    if (!session)
        return;
    if (session->scratch && holds_folder(session, &(sl_error){0}))
        sl_remove_tree(session->scratch);
    close(session->journal);
    close(session->lock);
}
