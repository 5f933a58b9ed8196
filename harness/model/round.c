// A round, and its form in JSON.
#include "model/round.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const sl_schema STATUS = SL_ENUM_SCHEMA("a status", "ok", "wrong", "failed", "timeout", "skipped");

const char *sl_status_name(sl_status status) {
    return STATUS.names[status];
}

bool sl_is_fault(sl_status status) {
    return status != SL_OK && status != SL_SKIPPED;
}

sl_round sl_round_of(sl_status status, const char *reason) {
    return (sl_round){.number = -1, .planned = -1, .status = status, .reason = reason};
}

static sl_samples *find(const sl_round *round, const char *field) {
    return SL_FIND(samples, round->samples, sl_same(samples->field, field));
}

sl_numbers sl_round_samples(const sl_round *round, const char *field) {
    return find(round, field) ? find(round, field)->values : (sl_numbers){0};
}

void sl_round_add_sample(sl_pool *pool, sl_round *round, const char *field, double value) {
    sl_samples *samples = find(round, field);
    samples = samples ? samples : SL_ADD(pool, &round->samples);
    samples->field = field;
    *SL_ADD(pool, &samples->values) = value;
}

static bool is_a_value(const char *key) {
    const sl_member *member = sl_round_schema.members;
    while (member->key && !sl_same(member->key, key))
        member++;
    return !member->key;
}

static bool read_values(sl_pool *pool, const cJSON *json, void *place) {
    *(sl_values *)place = (sl_values){0};
    SL_EACH (item, json) {
        if (!is_a_value(item->string))
            continue;
        sl_values_set(pool, place, item->string, sl_value_of_json(item));
        SL_EACH (member, cJSON_IsObject(item) ? item : NULL) {
            SL_AUTO char *name = sl_format("%s.%s", item->string, member->string);
            sl_values_set(pool, place, name, sl_value_of_json(member));
        }
    }
    return true;
}

static cJSON *write_values(const void *place) {
    cJSON *json = cJSON_CreateObject();
    SL_FOR_EACH (each, *(const sl_values *)place) {
        SL_AUTO char *group = sl_copy(each->name);
        char *member = strchr(group, '.');
        if (member)
            *member++ = '\0';
        sl_set(member ? sl_object_at(json, group) : json, member ? member : group,
               sl_json_of_value(each->value));
    }
    return json;
}

// A report copies these files into its page, so a record from elsewhere must not name others.
static bool read_own_file(sl_pool *pool, const cJSON *json, void *place) {
    return sl_as_text.read(pool, json, place) &&
           (!json || (json->valuestring[0] != '/' && !strstr(json->valuestring, "../")));
}

static cJSON *write_own_file(const void *place) {
    return sl_as_text.write(place);
}

static const sl_schema VALUES = {.read = read_values, .write = write_values};
static const sl_schema OWN_FILE = {
    .read = read_own_file, .write = write_own_file, .expected = "a file of the run"};
static const sl_schema NUMBERS = SL_STRUCT_SCHEMA(sl_numbers, {"", 0, &sl_as_double, SL_ARRAY});
static const sl_schema SAMPLES = SL_STRUCT_SCHEMA(sl_samples, SL_MEMBER_AS("", sl_samples, values, &NUMBERS));
static const sl_schema PICTURE =
    SL_STRUCT_SCHEMA(sl_picture_file, SL_MEMBER(sl_picture_file, file, &OWN_FILE, SL_REQUIRED),
                     SL_MEMBER(sl_picture_file, caption, &sl_as_text));

#define ROW(...) SL_MEMBER(sl_round, __VA_ARGS__)
const sl_schema sl_round_schema = SL_STRUCT_SCHEMA(
    sl_round, ROW(status, &STATUS, SL_REQUIRED), ROW(reason, &sl_as_text), ROW(bad_input, &sl_as_flag),
    SL_MEMBER_AS("rounds", sl_round, planned, &sl_as_count), ROW(samples, &SAMPLES, SL_KEYED),
    SL_MEMBER_AS("", sl_round, values, &VALUES), ROW(outcomes, &sl_as_values, SL_ALWAYS),
    ROW(facts, &sl_as_values), ROW(hosts, &sl_as_values), ROW(warnings, &sl_as_text, SL_ARRAY),
    ROW(trace, &NUMBERS, SL_ARRAY), ROW(pictures, &PICTURE, SL_ARRAY),
    SL_MEMBER_AS("case", sl_round, case_id, &sl_as_text),
    SL_MEMBER_AS("round", sl_round, number, &sl_as_count), ROW(profile, &sl_as_profile));
