// Plans the defaults and the candidates, runs their searches, and saves the winners.
#include "driver/tune.h"

#include "record/folder.h"
#include "report/search.h"
#include "system/interrupt.h"
#include "system/progress.h"
#include "tune/guided.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    sl_pool *pool;
    const sl_tune_options *options;
    sl_spec *usual_spec, *spec; // of the defaults, and of the candidates
    sl_plan *defaults;
    sl_searches searches;
    sl_budget budget;
    double start;
    SL_LIST(sl_guided_search) guided; // for each search, if there is a budget
} tuning;

static bool load_specs(tuning *self, const char *target, sl_error *error) {
    target = sl_one_target(self->pool, target, error);
    self->spec = target ? sl_load_target(self->pool, target, self->options->run.set, error) : NULL;
    if (!self->spec)
        return false;
    self->usual_spec = sl_spec_copy(self->spec);
    sl_spec_keep_defaults(self->usual_spec);
    if (sl_spec_has(self->spec, "revisions"))
        sl_warning("tune takes the work tree as it stands, and passes over \"revisions\"");
    return true;
}

static bool add_candidates(tuning *self, sl_error *error) {
    sl_strings only = self->options->run.only;
    return self->defaults && sl_check_selectors(only, self->defaults->algorithm.variants, "--only", error) &&
           (sl_spec_add_candidates(self->spec, self->defaults) ||
            sl_no_case_left(self->defaults, only, error));
}

static bool nothing_to_tune(const sl_plan *defaults, sl_error *error) {
    SL_FOR_EACH (c, defaults->cases)
        if (c->plan.skip)
            return sl_failure(error, "nothing that can be tuned runs here; %s is skipped: %s", c->name,
                              c->plan.skip);
    if (!sl_has_algorithm(defaults))
        return sl_bad_input(error,
                            "there is nothing to tune; give a list of values under \"params\" or \"env\"");
    return sl_bad_input(
        error,
        "there is nothing to tune, because no chosen variant has a choice of block, grid, tile, "
        "defines or toolchains; `speedlab list %s` shows which do",
        defaults->algorithm.name);
}

static bool plan_all(tuning *self, sl_error *error) {
    sl_strings only = self->options->run.only;
    self->defaults = sl_make_plan(self->usual_spec, only, false, error);
    const sl_plan *candidates =
        add_candidates(self, error) ? sl_make_plan(self->spec, only, false, error) : NULL;
    if (!candidates)
        return false;
    sl_print_warnings(candidates->warnings);
    self->searches = sl_searches_of(self->pool, self->defaults, candidates, sl_spec_axes(self->spec));
    SL_FOR_EACH (search, self->searches)
        if (SL_ANY(candidate, search->candidates, !(*candidate)->result.subject->plan.skip))
            return true;
    return nothing_to_tune(self->defaults, error);
}

// `usual` is the space of the defaults. If its first point cannot run, the search starts from its own first.
static void add_guided(tuning *self, const sl_open_plan *open, sl_sweep_space *space,
                       const sl_sweep_space *usual, const sl_case *settled) {
    const sl_variant_info *variant = sl_variant_named(open->plan->algorithm.variants, settled->name);
    bool has_choice =
        space->space.listed.count != 1 ||
        !sl_point_with(self->pool, &space->space, sl_values_at(self->pool, &usual->space, usual->first));
    if (!has_choice)
        return;
    if (settled->plan.skip && !open->plan->programs && sl_catalog_obstacle(variant)) {
        sl_say("%s is skipped: %s", settled->name, settled->plan.skip);
        return;
    }
    sl_case shared = sl_without_configuration(self->pool, settled);
    SL_ADD(self->pool, &self->searches)->label = sl_case_label(self->pool, &shared);
    usual = settled->plan.skip ? space : usual;
    *SL_ADD(self->pool, &self->guided) = (sl_guided_search){
        open, space, sl_case_at(usual, usual->first), sl_values_at(self->pool, &usual->space, usual->first),
        .configurations = self->budget.configurations};
}

static const sl_open_plan *open_spaces(const tuning *self, sl_spec *spec, sl_sweep_spaces *spaces,
                                       sl_error *error) {
    const sl_open_plan *open = sl_make_open_plan(spec, self->options->run.only, error);
    if (open && !sl_spaces_of(open, spaces, error))
        return sl_error_within(error, "%s", spec->origin), NULL;
    return open;
}

static bool plan_guided(tuning *self, sl_error *error) {
    sl_sweep_spaces usual = {0}, spaces = {0};
    const sl_open_plan *open = open_spaces(self, self->usual_spec, &usual, error);
    sl_cases firsts = {0};
    SL_FOR_VALUE (space, usual)
        *SL_ADD(self->pool, &firsts) = sl_case_at(space, space->first);
    self->defaults = open ? sl_plan_cases(open, firsts, error) : NULL;
    if (!add_candidates(self, error))
        return false;
    // A program's candidates are its defaults, and must be built by the plan whose sources the journal has.
    if (self->defaults->programs) {
        spaces = usual;
        self->spec = self->usual_spec;
    } else if (!(open = open_spaces(self, self->spec, &spaces, error))) {
        return false;
    }
    sl_print_warnings(open->plan->warnings);
    for (size_t i = 0; i < usual.count; i++)
        SL_FOR_VALUE (space, spaces)
            if (sl_same(space->key, usual.at[i]->key))
                add_guided(self, open, space, usual.at[i], &self->defaults->cases.at[i]);
    return self->searches.count || nothing_to_tune(self->defaults, error);
}

// The searches share what is left of the time.
static bool run_search(tuning *self, size_t number, sl_runner *runner, sl_error *error) {
    sl_search *search = &self->searches.at[number];
    if (!self->guided.count)
        return sl_search_run(search, runner, error);
    search->deadline =
        sl_now() + (self->start + self->budget.seconds - sl_now()) / (double)(self->searches.count - number);
    return sl_search_guided(search, self->guided.at[number], runner, error);
}

static bool run_searches(tuning *self, sl_searches *finished, sl_error *error) {
    sl_runner runner = {0};
    *finished = (sl_searches){self->searches.at};
    for (; finished->count < self->searches.count && run_search(self, finished->count, &runner, error);
         finished->count++) {
        sl_progress_clear();
        if (!self->options->quiet)
            sl_print_search(&finished->at[finished->count]);
    }
    sl_progress_clear();
    sl_runner_stop(&runner);
    if (finished->count < self->searches.count && self->guided.count && sl_interrupted(NULL))
        sl_say("What was tried is kept; add --resume to go on.");
    return finished->count == self->searches.count;
}

static bool check_winners(sl_searches searches, const char *folder, sl_error *error) {
    if (SL_ANY(search, searches, search->winner))
        return true;
    SL_FOR_EACH (search, searches)
        if (SL_ANY(each, search->candidates, (*each)->row.status == SL_OK && isnan((*each)->value)))
            return sl_failure(error, "--objective: the configurations that ran have no value of %s%s",
                              search->objective.column.name,
                              sl_objective_needs_power(&search->objective)
                                  ? "; power needs NVML, or readable RAPL counters"
                                  : "");
    if (!folder)
        return sl_failure(error, "no configuration that was tried is ok");
    return sl_failure(error, "no configuration was ok without being suspect; %s/tune.csv says why", folder);
}

static bool write_report(const tuning *self, sl_searches searches, const char *folder, sl_error *error) {
    sl_error taken;
    if (!sl_page_is_free(folder, &taken)) {
        sl_warning("there is no report, because %s", taken.text);
        return true;
    }
    sl_report *report = sl_report_on_searches(self->pool, searches, error);
    if (!report || !sl_report_write(report, folder, SL_ALL_FILES, error))
        return false;
    sl_report_print_notices(report);
    if (!self->options->quiet)
        printf("The report is %s/index.html.\n", folder);
    return true;
}

static bool save(const tuning *self, sl_searches searches, const char *folder, sl_error *error) {
    sl_cases winners = {0};
    SL_FOR_EACH (search, searches)
        if (search->winner)
            *SL_ADD(self->pool, &winners) = *search->winner->result.subject;
    if (!sl_write_searches(searches, folder, error) || !check_winners(searches, folder, error))
        return false;
    const char *text = self->spec ? sl_spec_of_cases(self->spec, winners) : NULL;
    if (text && !sl_folder_supersede(folder, "tuned.json", text, strlen(text), error))
        return false;
    if (text && !self->options->quiet)
        printf("\nThe winners are in %s/tuned.json, for `speedlab run`.\n", folder);
    return !searches.at->is_guided || self->options->run.no_report ||
           write_report(self, searches, folder, error);
}

// A search on a budget expects to meet configurations that fail, and learns from them.
static bool check_faults(const tuning *self, sl_error *error) {
    size_t faults = 0;
    SL_FOR_EACH (search, self->searches)
        SL_FOR_VALUE (candidate, search->candidates)
            faults +=
                search->is_guided ? candidate->row.status == SL_WRONG : sl_is_fault(candidate->row.status);
    return !faults || sl_failure(error, "%zu configuration%s %s", faults, faults == 1 ? " was" : "s were",
                                 self->guided.count ? "wrong" : "wrong, failed or timed out");
}

static bool run_into(tuning *self, const char *folder, sl_searches *finished, sl_error *error) {
    int lock = sl_folder_lock(folder, error);
    if (lock < 0)
        return false;
    sl_search_journal journal;
    SL_FOR_EACH (how, self->guided)
        how->journal = &journal;
    sl_error later;
    bool well = (!self->guided.count || sl_search_journal_open(&journal, folder, lock, self->defaults,
                                                               self->options->run.resume, error)) &&
                run_searches(self, finished, error);
    well = sl_both(well, error,
                   !finished->count ||
                       (sl_folder_is_held(lock, folder, &later) && save(self, *finished, folder, &later)),
                   &later);
    close(lock);
    return well && check_faults(self, error);
}

static bool tune_target(tuning *self, const char *target, sl_searches *finished, sl_error *error) {
    const sl_tune_options *options = self->options;
    sl_objective objective;
    if (!load_specs(self, target, error) || !(options->budget ? plan_guided : plan_all)(self, error) ||
        !sl_read_objective(options->objective, self->defaults, &objective, error))
        return false;
    if (options->budget && !options->run.no_report && !sl_search_report_check(self->defaults, error))
        return false;
    SL_FOR_EACH (search, self->searches)
        search->objective = objective;
    const char *usual =
        sl_pool_format(self->pool, "reports/%s-tune", sl_folder_name(self->pool, self->defaults->spec.name));
    return run_into(self, sl_or(options->run.out, usual), finished, error);
}

static bool replay(tuning *self, sl_searches *finished, sl_error *error) {
    const sl_tune_options *options = self->options;
    sl_recording recording;
    if (!sl_open_recording(self->pool, options, &recording, error))
        return false;
    self->budget.seconds /= (double)recording.spaces.count;
    SL_FOR_VALUE (space, recording.spaces) {
        sl_search *search = SL_ADD(self->pool, finished);
        *search = sl_replay(self->pool, space, recording.objective, self->budget, recording.seed);
        if (sl_interrupted(error))
            return false;
        if (!options->quiet)
            sl_print_search(search);
    }
    const char *folder = options->run.out;
    if (!folder)
        return check_winners(*finished, NULL, error);
    int lock = sl_folder_lock(folder, error);
    bool saved = lock >= 0 && save(self, *finished, folder, error);
    close(lock);
    return saved;
}

bool sl_tune(sl_pool *pool, const char *target, const sl_tune_options *options, sl_searches *finished,
             sl_error *error) {
    tuning self = {pool, options, .budget = {INFINITY, INFINITY}, .start = sl_now()};
    *finished = (sl_searches){0};
    if (options->budget && !sl_read_budget(options->budget, &self.budget, error))
        return false;
    if (options->run.resume && (options->replay || !options->budget))
        return sl_bad_input(error, "--resume continues a search that measures on a --budget");
    return options->replay ? replay(&self, finished, error) : tune_target(&self, target, finished, error);
}
