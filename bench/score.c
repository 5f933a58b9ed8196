// score TARGETS FOLDER: sets the runs of `make bench` against their targets, as a Markdown table.
// Exits 1 if a measured row misses its "must".
//
// A target names a "run" below the folder, "ours", and "where" (cells that pick among its rows; of several,
// the last counts; "where_ours" and "where_peer" apply to one side). The ratio is the "peer"'s "column"
// (compute_s) over ours; or an "outside" file's "seconds" over ours; or the time that the bus needs for
// "upload_bytes" over our total; or else our peak_share. A suspect row counts as not measured. With
// "at_most", "must" and "aim" are upper bounds on the largest of our rows' "column", or on that over the
// peer's.
#include "base/json.h"
#include "base/memory.h"
#include "record/run.h"
#include "results/table.h"
#include "system/files.h"

#include <stdio.h>

static cJSON *read_json(const char *path, sl_error *error) {
    SL_AUTO char *text = sl_read_file(path, 1 << 20, NULL, error);
    cJSON *value = cJSON_Parse(text);
    if (text && !value)
        sl_bad_input(error, "%s is not JSON", path);
    return value;
}

static bool has_cells(const sl_row *row, const cJSON *cells) {
    SL_LOCAL_POOL(pool);
    SL_EACH (cell, cells)
        if (!sl_same(sl_show_value(pool, sl_row_value(row, cell->string)), cell->valuestring))
            return false;
    return true;
}

static double value_of(const sl_results *run, const cJSON *target, const char *side, const char *column) {
    double value = NAN, largest = -INFINITY;
    SL_FOR_EACH (row, run->rows)
        if (sl_selects(sl_text(target, side), row->subject->name) &&
            has_cells(row, sl_get(target, "where")) &&
            has_cells(row, sl_get(target, sl_word_of("where_%s", side).text))) {
            value = row->status == SL_OK && !sl_row_text(row, "suspect") ? sl_row_number(row, column) : NAN;
            largest = isnan(largest) || value <= largest ? largest : value;
        }
    return sl_get(target, "at_most") && !isnan(value) ? largest : value;
}

typedef struct {
    double ours, theirs, ratio;
    bool is_share, is_time, is_bounded;
} score;

static score score_of(const sl_results *run, const cJSON *target) {
    const char *column =
        sl_or(sl_text(target, "column"), sl_get(target, "upload_bytes") ? "total_s" : "compute_s");
    score result = {.ours = value_of(run, target, "ours", column), .is_time = sl_ends_with(column, "_s")};
    if (sl_get(target, "at_most")) {
        result.is_bounded = true;
        result.theirs = sl_get(target, "peer") ? value_of(run, target, "peer", column) : NAN;
        result.ratio = sl_get(target, "peer") ? result.ours / result.theirs : result.ours;
        return result;
    }
    if (sl_get(target, "peer")) {
        result.theirs = value_of(run, target, "peer", column);
    } else if (sl_get(target, "outside")) {
        SL_AUTO char *path = sl_path_from(run->folder, sl_text(target, "outside"));
        SL_AUTO_JSON cJSON *outside = read_json(path, &(sl_error){0});
        result.theirs = sl_number(outside, "seconds");
    } else if (sl_get(target, "upload_bytes")) {
        result.theirs = 1e-9 * sl_number(target, "upload_bytes") /
                        sl_ceilings_named(run->plan->ceilings, "cuda")->upload_gbps;
        result.is_share = true;
    } else {
        result.theirs = result.ours * value_of(run, target, "ours", "peak_share");
        result.is_share = true;
    }
    result.ratio = result.theirs / result.ours;
    return result;
}

static sl_word show_ratio(const score *result, double ratio) {
    if (isnan(ratio))
        return (sl_word){""};
    if (result->is_bounded)
        return sl_word_of("%.3g", ratio);
    return result->is_share ? sl_word_of("%.0f%%", 100 * ratio)
                            : sl_word_of(ratio < 100 ? "%.3g×" : "%.0f×", ratio);
}

static sl_word show_target(const score *result, double target) {
    return result->is_bounded && !isnan(target) ? sl_word_of("≤ %g", target) : show_ratio(result, target);
}

static sl_word show_value(const score *result, double value) {
    if (isnan(value))
        return (sl_word){""};
    return result->is_time ? sl_show_seconds(value) : sl_word_of(result->is_bounded ? "%.3g" : "%.1e", value);
}

// Returns whether the target was measured and missed.
static bool print_row(const char *folder, const cJSON *target) {
    SL_LOCAL_POOL(pool);
    sl_error absence; // the row then says "not measured"
    const sl_run *run = sl_run_load(pool, sl_path_in(pool, folder, sl_text(target, "run")), &absence);
    score result = {NAN, NAN, NAN, .is_bounded = sl_get(target, "at_most") != NULL};
    if (run)
        result = score_of(sl_results_of(pool, run), target);
    double must = sl_number(target, "must"), aim = sl_number(target, "aim");
    bool is_missed = result.is_bounded ? result.ratio > must : result.ratio < must;
    bool meets_aim = result.is_bounded ? result.ratio <= aim : result.ratio >= aim;
    const char *verdict = isnan(result.ratio) ? "not measured"
                          : is_missed         ? "**missed**"
                          : meets_aim         ? "aim met"
                          : isnan(must)       ? "aim not met"
                                              : "must met";
    printf("| %s | %s | %s | %s | %s | %s | %s | %s |\n", sl_text(target, "what"),
           show_value(&result, result.ours).text, sl_text(target, "against"),
           show_value(&result, result.theirs).text, show_ratio(&result, result.ratio).text,
           show_target(&result, must).text, show_target(&result, aim).text, verdict);
    return is_missed;
}

int main(int count, char **words) {
    sl_error error = {SL_EXIT_BAD_INPUT, "usage: score TARGETS FOLDER"};
    SL_AUTO_JSON cJSON *targets = count == 3 ? read_json(words[1], &error) : NULL;
    if (!targets) {
        fprintf(stderr, "%s\n", error.text);
        return SL_EXIT_BAD_INPUT;
    }
    puts("| Tuned variant | Ours | Against | Theirs | Ratio | Must | Aim | Verdict "
         "|\n|---|--:|---|--:|--:|--:|--:|---|");
    bool missed = false;
    SL_EACH (target, targets)
        missed = print_row(words[2], target) || missed;
    return missed ? SL_EXIT_FAILED : SL_EXIT_OK;
}
