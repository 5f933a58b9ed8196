// Reads and writes a stored run.
#include "record/run.h"

#include "base/json.h"
#include "base/memory.h"
#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_PLAN = 256 << 20 };

static bool holds_a_run(const char *folder, const char *path, sl_error *error) {
    if (sl_exists(folder) && !sl_is_folder(folder)) {
        SL_AUTO char *around = sl_folder_of(folder);
        SL_AUTO char *beside = sl_path_from(around, "run.json");
        return sl_bad_input(error, "%s is a file; give the run's folder, %s", folder,
                            sl_exists(beside) ? around : "which holds run.json");
    }
    SL_AUTO char *parts = sl_path_from(folder, "parts");
    if (!sl_exists(path) && sl_is_folder(parts))
        return sl_bad_input(
            error, "%s has no joined run yet; once a part has started, `speedlab report` makes it", folder);
    return sl_exists(path) ||
           sl_bad_input(error,
                        "%s holds no run (it has no run.json); name a folder that `speedlab run` wrote",
                        folder);
}

static bool check_plan(const sl_plan *plan, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_map *ids = sl_pool_map(pool);
    SL_FOR_EACH (c, plan->cases) {
        if (!c->id || !c->backend)
            return sl_bad_input(error,
                                c->id ? "\"cases.*.case\" must be an object" : "\"cases.*.id\" must be text");
        if (sl_map_number(ids, c->id) != (size_t)(c - plan->cases.at))
            return sl_bad_input(error, "two cases have one id");
    }
    return true;
}

static bool load_plan(sl_plan *plan, const char *folder, sl_error *error) {
    SL_AUTO char *path = sl_path_from(folder, "run.json");
    SL_AUTO char *text =
        holds_a_run(folder, path, error) ? sl_read_file(path, LARGEST_PLAN, NULL, error) : NULL;
    if (!text)
        return false;
    SL_AUTO_JSON cJSON *json = cJSON_Parse(text);
    double format = sl_number(json, "format");
    if (format > SL_RECORD_FORMAT)
        return sl_bad_input(error,
                            "%s has format %g, which is newer than this speedlab's %d; upgrade speedlab",
                            path, format, SL_RECORD_FORMAT);
    if (format != SL_RECORD_FORMAT)
        return sl_bad_input(error, "%s is damaged, or is no record of speedlab's; restore it, or run again",
                            path);
    if (!sl_schema_read(&sl_plan_schema, plan->pool, json, plan, error) || !check_plan(plan, error))
        return sl_error_within(error, "%s is damaged; restore it, or run again", path);
    if (!plan->columns.count)
        sl_choose_columns(plan, true);
    return true;
}

static bool check_round(const sl_round *round, sl_error *error) {
    if (round->number < 1 || round->number > SL_MOST_ROUNDS || round->planned == 0 ||
        round->planned > SL_MOST_ROUNDS)
        return sl_bad_input(error, "\"round\" must be a round's number, and so must \"rounds\"");
    SL_FOR_STRING (timer, SL_STRINGS("compute", "total"))
        SL_FOR_EACH (seconds, sl_round_samples(round, timer))
            if (*seconds < 0)
                return sl_bad_input(error, "\"samples.%s.*\" must be a number from 0 up", timer);
    SL_FOR_STRING (name, SL_STRINGS("first_s", "waited"))
        if (sl_values_get(round->values, name).type && !(sl_values_number(round->values, name) >= 0))
            return sl_bad_input(error, "\"%s\" must be a number from 0 up", name);
    return true;
}

static bool load_round(sl_run *run, const char *text, sl_error *error) {
    sl_round round;
    if (!sl_schema_parse(&sl_round_schema, run->plan->pool, text, &round, error) ||
        !check_round(&round, error))
        return false;
    sl_result *result = sl_run_find(run, round.case_id);
    if (result)
        sl_result_add(run->plan->pool, result, round);
    return result || sl_bad_input(error, "its case is not in run.json");
}

static bool load_rounds(sl_run *run, sl_error *error) {
    SL_AUTO char *path = sl_path_from(run->folder, "cases.jsonl");
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || sl_bad_input(error, "cannot read %s: %s", path, strerror(errno));
    SL_AUTO char *text = NULL;
    size_t room = 0;
    bool whole = true;
    ssize_t length = 0;
    // A last line without its line end was torn, whether or not it parses.
    for (long number = 1; whole && (length = getline(&text, &room, file)) > 0 && text[length - 1] == '\n';
         number++)
        if (strspn(text, " \r\n") < (size_t)length && !load_round(run, text, error))
            whole =
                sl_error_within(error, "%s: line %ld is damaged; remove it to use the rest", path, number);
    if (whole && !feof(file) && length < 0)
        whole = sl_bad_input(error, "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    return whole;
}

sl_run *sl_run_load(sl_pool *pool, const char *folder, sl_error *error) {
    sl_plan *plan = sl_empty_plan(pool);
    sl_run *run = load_plan(plan, folder, error) ? sl_run_new(plan, folder) : NULL;
    return run && load_rounds(run, error) ? run : NULL;
}

bool sl_run_save_plan(const sl_run *run, sl_error *error) {
    SL_AUTO char *path = sl_path_from(run->folder, "run.json");
    // Each case becomes one line at once, since a tree of very many would take far more memory.
    sl_plan plan = *run->plan;
    plan.cases.count = 0;
    SL_AUTO_JSON cJSON *json = sl_schema_write(&sl_plan_schema, &plan);
    cJSON *cases = sl_array_at(json, "cases");
    SL_FOR_EACH (c, run->plan->cases) {
        SL_AUTO char *line = sl_schema_line(&sl_case_schema, c);
        SL_AUTO char *indented = sl_format("\n\t\t%s", line);
        cJSON_AddItemToArray(cases, cJSON_CreateRaw(indented));
    }
    SL_AUTO char *text = sl_json_document(json);
    return sl_write_file(path, text, strlen(text), error);
}

static void print_round(FILE *file, const sl_round *round) {
    SL_AUTO char *line = sl_schema_line(&sl_round_schema, round);
    fprintf(file, "%s\n", line);
}

// The faults of earlier attempts come first, so that a case that was once wrong stays suspect.
static void print_rounds(FILE *file, const sl_result *result) {
    const sl_round *last = result->rounds.count ? &result->rounds.at[result->rounds.count - 1] : NULL;
    SL_FOR_EACH (fault, result->faults)
        if (!last || fault->case_id != last->case_id) // each line that was read has its own copy
            print_round(file, fault);
    SL_FOR_EACH (round, result->rounds)
        print_round(file, round);
    sl_round profile = sl_profile_line(result, result->profile);
    if (result->profile)
        print_round(file, &profile);
}

bool sl_run_save(const sl_run *run, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_text_stream stream;
    FILE *file = sl_open_text(&stream);
    SL_FOR_EACH (result, run->results)
        print_rounds(file, result);
    const char *text = sl_close_text(pool, &stream), *path = sl_path_in(pool, run->folder, "cases.jsonl");
    // Wherever this is cut short, no round is left without its case.
    return (!sl_exists(path) || sl_write_file(path, "", 0, error)) && sl_run_save_plan(run, error) &&
           sl_write_file(path, text, stream.length, error);
}

int sl_journal_open(const char *folder, sl_error *error) {
    SL_AUTO char *path = sl_path_from(folder, "cases.jsonl");
    int journal = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    off_t end = journal < 0 ? 0 : lseek(journal, 0, SEEK_END);
    for (char last; end > 0 && pread(journal, &last, 1, end - 1) == 1 && last != '\n';)
        end--;
    if (journal >= 0 && ftruncate(journal, end) == 0)
        return journal;
    sl_failure(error, "cannot write %s: %s", path, strerror(errno));
    close(journal);
    return -1;
}

static bool cannot_write(const char *folder, sl_error *error) {
    return sl_failure(error, "cannot write %s/cases.jsonl: %s; make room, and go on with --resume", folder,
                      strerror(errno));
}

bool sl_journal_append(int journal, const char *folder, const sl_round *round, sl_error *error) {
    SL_AUTO char *text = sl_schema_line(&sl_round_schema, round);
    sl_append(&text, "\n");
    return sl_write_all(journal, text, strlen(text)) || cannot_write(folder, error);
}

// A network file system may report a full disk only now. Some file systems cannot sync at all, which is no
// error.
bool sl_journal_sync(int journal, const char *folder, sl_error *error) {
    return fdatasync(journal) == 0 || (errno != ENOSPC && errno != EDQUOT && errno != EIO) ||
           cannot_write(folder, error);
}
