// Works out the derived columns: the status, rates, energy, and where a case really ran.
#include "results/derived.h"

#include "diagnosis/diagnosis.h"

// By the field, since a column of ours may have given its name to a user's.
static void set(sl_row *row, const char *field, sl_value value) {
    if (!value.type)
        return;
    SL_FOR_EACH (column, row->plan->columns)
        if (sl_same(column->field, field) && !sl_is_users(column))
            sl_row_set(row, column, value);
}

double sl_median_of_rounds(const sl_row *row, const char *field) {
    return sl_as_number(sl_over_rounds(row->result, SL_FROM_ROUNDS, field, SL_MEDIAN));
}

static void derive_rates(sl_row *row) {
    double seconds = sl_row_number(row, "compute_s");
    double bytes = fmax(sl_median_of_rounds(row, "bytes"), sl_median_of_rounds(row, "traffic"));
    double flops = sl_median_of_rounds(row, "flops"), watts = sl_median_of_rounds(row, "watts");
    set(row, "gbps", sl_number_value(bytes > 0 ? 1e-9 * bytes / seconds : NAN));
    set(row, "gflops", sl_number_value(flops > 0 ? 1e-9 * flops / seconds : NAN));
    sl_limit limit = sl_limit_of(row, bytes, flops, seconds);
    set(row, "peak_share", sl_number_value(limit.share));
    set(row, "limit", sl_text_value(limit.name));

    double gflops = sl_row_number(row, "gflops");
    set(row, "joules", sl_number_value(watts * seconds));
    set(row, "gflops_per_watt", sl_number_value(gflops / watts));
    set(row, "gflops_per_price", sl_number_value(gflops / row->subject->measure.price));
}

static void derive_place(sl_pool *pool, sl_row *row) {
    const sl_round *first = sl_first_round(row->result);
    // The device that ran it replaces the number, or the part of a name, that asked for it.
    set(row, "device", sl_text_value(row->subject->plan.device));
    set(row, "device", sl_values_get(first->values, "device"));
    if (row->status == SL_OK && sl_has_axis(row->subject, "block") && !sl_has_axis(row->subject, "grid"))
        set(row, "grid", sl_values_get(first->values, "launch.grid"));

    // A resumed job may be given other nodes, so the names are those of all its rounds.
    sl_strings names = {0};
    SL_FOR_EACH (round, row->result->rounds)
        SL_FOR_EACH (host, round->hosts)
            sl_strings_add_once(pool, &names, host->name);
    set(row, "hosts", sl_number_value(first->hosts.count ? (double)first->hosts.count : NAN));
    set(row, "host_names", sl_text_value(names.count ? sl_strings_join(pool, names, " ", " ") : NULL));
}

static void derive_from_profile(sl_pool *pool, sl_row *row) {
    const sl_profile *profile = row->result->profile;
    SL_FOR_EACH (figure, sl_profile_figures(pool, profile))
        set(row, figure->name, figure->value);
    bool is_program = !sl_has_algorithm(row->plan);
    sl_timing timing = {sl_as_number(sl_row_cell(row, sl_our_column(is_program ? "total_s" : "compute_s"))),
                        sl_case_cores(row->subject),
                        sl_cores_at_hand(row->plan, row->subject),
                        sl_row_cell(row, sl_our_column("limit")).text,
                        sl_as_number(sl_row_cell(row, sl_our_column("peak_share"))),
                        sl_median_of_rounds(row, "waited"),
                        is_program,
                        is_program ? NAN : sl_row_number(row, "communication_s")};
    sl_diagnosis diagnosis = sl_diagnose(pool, profile, timing);
    set(row, "cause", sl_text_value(diagnosis.cause));
    set(row, "diagnosis", sl_text_value(diagnosis.text));
}

void sl_derive_cells(sl_pool *pool, sl_row *row) {
    set(row, "experiment", sl_text_value(row->plan->spec.name));
    set(row, "status", sl_text_value(sl_status_name(row->status)));
    set(row, "reason", sl_text_value(sl_result_reason(row->result)));
    set(row, "checked", sl_flag_value(!row->subject->plan.unchecked));
    derive_place(pool, row);
    if (row->status == SL_OK) {
        set(row, "rounds", sl_number_value((double)row->result->rounds.count));
        if (sl_has_algorithm(row->plan))
            derive_rates(row);
        set(row, "suspect", sl_text_value(sl_why_suspect(pool, row)));
        if (row->result->profile)
            derive_from_profile(pool, row);
    }
}
