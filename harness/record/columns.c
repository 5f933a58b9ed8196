// Orders and names the columns of a run. The names of speedlab 1.0 are reserved, so a user's column with such
// a name gets a prefix. Any later column of ours gives way to the user's, and takes a prefix itself.
#include "record/run.h"

#include "record/reserved.h"

#include <string.h>

// Users' scripts rely on these names and their order, so the lists never change. The user's columns stand
// between the two, and any others of ours follow.
#define LEADING                                                                                              \
    "experiment", "algorithm", "backend", "variant", "size", "input", "block", "grid", "threads", "ranks",   \
        "transfer", "status", "reason", "samples", "compute_s", "compute_lo_s", "compute_hi_s", "total_s",   \
        "total_lo_s", "total_hi_s", "total_mean_s", "setup_s", "upload_s", "download_s", "first_s", "gbps",  \
        "gflops", "peak_share", "error"
#define TRAILING                                                                                             \
    "tile", "device", "gpu_memory", "cpu_share", "cache", "cold", "seed", "rounds", "communication_s",       \
        "registers", "shared_bytes", "occupancy", "note", "limit", "joules", "gflops_per_watt",              \
        "gflops_per_price", "hosts", "host_names"

static const struct {
    const char *kind, *prefix;
} USERS[] = {[SL_FROM_PARAMS] = {"parameter", "param_"},
             [SL_FROM_DEFINES] = {"define", "define_"},
             [SL_FROM_SAMPLES] = {"metric", "metric_"},
             [SL_FROM_OUTCOMES] = {"outcome", "outcome_"}};

bool sl_is_reserved_column(const char *name) {
    return sl_strings_have(SL_STRINGS(LEADING, TRAILING), name);
}

// A parameter or an outcome that one of our algorithms has gained since 1.0.
static bool is_gained(const sl_plan *plan, const sl_column *column) {
    return (column->origin == SL_FROM_PARAMS || column->origin == SL_FROM_OUTCOMES) &&
           sl_has_algorithm(plan) && sl_is_later_name(plan->algorithm.name, column->field);
}

static const char *prefixed(sl_pool *pool, sl_columns columns, const sl_column *column) {
    const char *name = column->name;
    while (sl_column_named(columns, name))
        name = sl_pool_format(pool, "%s%s", sl_is_users(column) ? USERS[column->origin].prefix : "speedlab_",
                              name);
    return name;
}

const char *sl_heading_beside(sl_pool *pool, sl_columns columns, const sl_column *column,
                              sl_strings further) {
    return sl_strings_have(further, column->name) ? prefixed(pool, columns, column) : column->name;
}

static void add_ours(sl_plan *plan, sl_strings names) {
    SL_FOR_STRING (name, names)
        *SL_ADD(plan->pool, &plan->columns) = *sl_our_column(name);
}

static void add_users(sl_plan *plan, const char *name, sl_column column) {
    SL_FOR_EACH (known, plan->columns)
        if (known->origin == column.origin && sl_same(known->field, name))
            return;
    column.name = column.label = column.field = name;
    *SL_ADD(plan->pool, &plan->columns) = column;
}

// The ends of its interval are named as ours are: solve_s has solve_lo_s, and mflops has mflops_lo.
static void add_metric(sl_plan *plan, sl_column metric) {
    *SL_ADD(plan->pool, &plan->columns) = metric;
    size_t stem = strlen(metric.name) - (sl_is_time(&metric) && sl_ends_with(metric.name, "_s") ? 2 : 0);
    for (int upper = 0; upper < 2; upper++) {
        sl_column *end = SL_ADD(plan->pool, &plan->columns);
        *end = metric;
        end->name = sl_pool_format(plan->pool, "%.*s_%s%s", (int)stem, metric.name, upper ? "hi" : "lo",
                                   metric.name + stem);
        end->label = sl_pool_format(plan->pool, "%s, %s bound", metric.label, upper ? "upper" : "lower");
        end->combine = upper ? SL_MEDIAN_HIGH : SL_MEDIAN_LOW;
    }
}

static void add_all_users(sl_plan *plan) {
    static const sl_value_type types[] = {[SL_INTEGER] = SL_NUMBER_VALUE,
                                          [SL_NUMBER] = SL_NUMBER_VALUE,
                                          [SL_FLAG] = SL_FLAG_VALUE,
                                          [SL_CHOICE] = SL_TEXT_VALUE};
    SL_FOR_EACH (column, plan->users_columns)
        if (column->origin == SL_FROM_PARAMS)
            add_users(plan, column->field, *column);
    SL_FOR_EACH (column, plan->users_columns)
        if (column->origin == SL_FROM_SAMPLES)
            add_metric(plan, *column);
    SL_FOR_EACH (param, plan->algorithm.params)
        add_users(plan, param->name,
                  (sl_column){.type = types[param->kind], .role = SL_PROBLEM_AXIS, .origin = SL_FROM_PARAMS});
    SL_FOR_EACH (outcome, plan->algorithm.outcomes)
        add_users(plan, outcome->name,
                  (sl_column){SL_MEASURED(sl_ends_with(outcome->name, "_s") ? "s" : NULL, SL_NEITHER,
                                          SL_FROM_OUTCOMES),
                              .digits = 15});
    // A resumed run's earlier cases may have a parameter that the algorithm has since lost.
    SL_FOR_EACH (c, plan->cases)
        SL_FOR_EACH (setting, c->settings) {
            sl_column_role role = setting->origin == SL_FROM_PARAMS ? SL_PROBLEM_AXIS : SL_TUNABLE_AXIS;
            if (setting->origin != SL_FROM_CASE)
                add_users(plan, setting->name, (sl_column){.role = role, .origin = setting->origin});
        }
}

// Takes those out from among the user's columns, where they would move the ones of 1.0. A parameter that no
// case sets gets no column at all.
static sl_columns take_gained(sl_plan *plan) {
    sl_columns gained = {0};
    size_t kept = 0;
    SL_FOR_EACH (column, plan->columns)
        if (!is_gained(plan, column))
            plan->columns.at[kept++] = *column;
        else if (column->origin == SL_FROM_OUTCOMES ||
                 SL_ANY(c, plan->cases, sl_case_get(c, SL_FROM_PARAMS, column->field).type))
            *SL_ADD(plan->pool, &gained) = *column;
    plan->columns.count = kept;
    return gained;
}

static bool is_unused_axis(const sl_plan *plan, const sl_column *column) {
    SL_FOR_EACH (c, plan->cases) {
        // These two cells are also filled in from what really ran.
        bool reported = sl_same(column->field, "grid") ? sl_has_axis(c, "block")
                                                       : sl_same(column->field, "device") && c->plan.device;
        if (reported || sl_has_axis(c, column->field))
            return false;
    }
    return sl_is_axis(column);
}

// Without an algorithm, nothing fills its name, or the metrics that come from its work model and its phases.
static bool stays_empty(const sl_plan *plan, const sl_column *column) {
    bool is_a_time = sl_in_list(column->field, "compute,total");
    if (!sl_has_algorithm(plan) && column->role == SL_METRIC)
        return !is_a_time;
    if (sl_same(column->field, "algorithm"))
        return !sl_has_algorithm(plan) && SL_ALL(c, plan->cases, !c->algorithm);
    return is_unused_axis(plan, column);
}

static void settle_name(sl_plan *plan, sl_column *earlier, sl_column *later) {
    bool gives_way = is_gained(plan, later) && sl_is_users(earlier);
    sl_column *users = sl_is_users(later) && !gives_way ? later : earlier;
    sl_column *other = users == later ? earlier : later;
    const char *name = users->name, *kind = USERS[users->origin].kind;
    bool is_free = !sl_is_users(other) && stays_empty(plan, other);
    if (gives_way || (!sl_is_users(other) && !sl_is_reserved_column(name))) {
        other->name = prefixed(plan->pool, plan->columns, other);
        sl_plan_warn(plan,
                     "the %s \"%s\" keeps its name, so speedlab's column of that name (%s) is called %s",
                     kind, name, other->label, other->name);
    } else if (is_free) {
        *earlier = *users;
        later->name = NULL;
    } else {
        users->name = prefixed(plan->pool, plan->columns, users);
        sl_plan_warn(plan,
                     "the %s \"%s\" is in the column %s, because another column has its name; rename "
                     "it to be rid of the prefix",
                     kind, name, users->name);
    }
}

void sl_choose_columns(sl_plan *plan, bool only_reserved) {
    plan->columns = (sl_columns){0};
    add_ours(plan, SL_STRINGS(LEADING));
    add_all_users(plan);
    sl_columns gained = take_gained(plan);
    add_ours(plan, SL_STRINGS(TRAILING));
    SL_FOR_EACH (column, sl_declared_columns())
        if (!only_reserved && !sl_is_reserved_column(column->name))
            add_ours(plan, SL_STRINGS(column->name));
    SL_FOR_EACH (column, plan->profiled ? sl_profile_columns() : (sl_columns){0})
        *SL_ADD(plan->pool, &plan->columns) = *column;
    SL_FOR_EACH (column, gained)
        *SL_ADD(plan->pool, &plan->columns) = *column;

    SL_FOR_EACH (later, plan->columns)
        for (sl_column *earlier = plan->columns.at; earlier < later; earlier++)
            if (sl_same(earlier->name, later->name) && (sl_is_users(earlier) || sl_is_users(later)))
                settle_name(plan, earlier, later);
    size_t kept = 0;
    SL_FOR_EACH (column, plan->columns)
        if (column->name)
            plan->columns.at[kept++] = *column;
    plan->columns.count = kept;

    SL_FOR_EACH (column, plan->columns) {
        const char *heading = sl_heading_beside(plan->pool, plan->columns, column, SL_SAMPLE_HEADINGS);
        if (sl_is_axis(column) && heading != column->name)
            sl_plan_warn(plan,
                         "samples.csv has a column \"%s\" of its own, so yours is %s there; rename it to be "
                         "rid of the prefix",
                         column->name, heading);
    }
}
