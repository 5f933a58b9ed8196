// A user's parameter or outcome with a name that speedlab also has, or comes to have.
#include "support/made_up.h"

#include "record/run.h"
#include "spec/spec.h"

// A back end of a later release, which only this program knows.
static const sl_column later_columns[] = {
    {"unroll", "unrolling",
     SL_AXIS(SL_TUNABLE_AXIS, SL_NUMBER_VALUE, "unroll", .kind = SL_KEY_INTEGER, .min = 1, .max = 8,
             .help = "")},
    {"misses", "cache misses", SL_MEASURED(NULL, SL_LOWER, SL_FROM_ROUNDS)},
    {0},
};
SL_DECLARE_BACKEND(.name = "later", .order = 99, .axes = "unroll", .columns = later_columns);

// Writes own.json, whose algorithm has two parameters that default to 3 and 5, and an outcome that is their
// product.
static void write_algorithm(const char *first, const char *second, const char *product) {
    write_text("problem.c",
               keep_text(sl_format(
                   "#include \"speedlab.h\"\n"
                   "static const sl_param params[] = {{\"%1$s\", SL_INTEGER, \"3\", \"\", 0, 99},\n"
                   "                                  {\"%2$s\", SL_INTEGER, \"5\", \"\", 0, 99}, {0}};\n"
                   "static const sl_outcome outcomes[] = {{\"%3$s\", \"the product\"}, {0}};\n"
                   "static bool declare(sl_problem *p) {\n"
                   "    p->buffers[0] = (sl_buffer){\"y\", SL_OUTPUT, SL_FLOAT64, 1, 1};\n"
                   "    return true;\n"
                   "}\n"
                   "static void fill(sl_problem *p) { (void)p; }\n"
                   "static bool check(sl_problem *p) {\n"
                   "    sl_set_outcome(p, \"%3$s\", sl_param_integer(p, \"%1$s\") * sl_param_integer(p, "
                   "\"%2$s\"));\n"
                   "    return *(double *)p->buffers[0].data == 1;\n"
                   "}\n"
                   "SL_ALGORITHM(.sizes = \"1\", .params = params, .outcomes = outcomes, .declare = declare, "
                   ".fill = fill,\n"
                   "             .check = check);\n",
                   first, second, product)));
    write_text("serial_one.c", "#include \"speedlab.h\"\n"
                               "static void run(sl_call *call) { *(double *)call->data[0] = 1; }\n"
                               "SL_VARIANT(.tile = 8, .run = run);\n");
    write_text("own.json",
               "{\"algorithm\": \"own\", \"sources\": \"*.c\", \"iterations\": 6, \"rounds\": 2}");
}

TEST(a_users_column_with_a_reserved_name_gets_a_prefix_and_a_warning) {
    write_algorithm("samples", "limit", "total_s");
    outcome result = SPEEDLAB("run", "own.json", "--set", "samples=7", "--no-report", "--out", "out");
    expect_status(result, 0);
    expect_contains(result.err, "the parameter \"samples\" is in the column param_samples");
    expect_contains(result.err, "the parameter \"limit\" is in the column param_limit");
    expect_contains(result.err, "the outcome \"total_s\" is in the column outcome_total_s");
    const char *written = read_text("out/results.csv");
    const cJSON *row = ROW(read_csv("out/results.csv"), "param_samples", "7", "param_limit", "5",
                           "outcome_total_s", "35", "samples", "6");
    assert_true(cell_number(row, "total_s") > 0 && cell_number(row, "total_s") != 35);
    assert_int_equal(COUNT_ROWS(read_csv("out/samples.csv"), "param_samples", "7"), 6);
    expect_status(REPORT("out"), 0);
    assert_string_equal(read_text("out/results.csv"), written);
}

TEST(the_headings_of_samples_and_tune_overwrite_no_parameter) {
    write_algorithm("round", "place", "product");
    outcome result = SPEEDLAB("run", "own.json", "--no-report", "--out", "out");
    expect_status(result, 0);
    expect_contains(result.err, "yours is param_round there");
    assert_non_null(ROW(read_csv("out/results.csv"), "round", "3", "place", "5", "product", "15"));
    assert_int_equal(COUNT_ROWS(read_csv("out/samples.csv"), "param_round", "3", "round", "2"), 3);
    result = SPEEDLAB("tune", "own.json", "--set", "tile=4", "--out", "tuned");
    expect_status(result, 0);
    expect_contains(result.err, "yours is param_place there");
    assert_non_null(ROW(read_csv("tuned/tune.csv"), "place", "winner", "param_place", "5", "round", "3"));
}

TEST(a_parameter_keeps_the_name_of_an_axis_that_no_case_has) {
    write_algorithm("device", "tile", "product");
    outcome result = SPEEDLAB("run", "own.json", "--no-report", "--out", "out");
    expect_status(result, 0);
    expect_lacks(result.err, "\"device\"");
    assert_non_null(ROW(read_csv("out/results.csv"), "device", "3", "param_tile", "5", "tile", "8"));
}

// The plan of a variant on the later back end, after a --set. `more` is merged into its algorithm.
static const sl_plan *plan_after(const char *assignment, const char *more) {
    cJSON *algorithm =
        json_of("{'name': 'toy', 'dimensions': 1, 'sizes': '1', 'variants': [{'name': 'later/a', "
                "'backend': 'later', 'variant': 'a', 'axes': ['unroll']}]}");
    sl_merge(algorithm, json_of(more));
    sl_plan *plan = made_up_plan(NULL);
    read_struct(&sl_algorithm_schema, algorithm, &plan->algorithm);
    sl_error error;
    sl_spec *spec =
        sl_spec_from_json(test_pool(), json_of("{'algorithm': 'toy', 'unroll': 2}"), "test", ".", &error);
    if (!spec || !sl_spec_set(spec, SL_STRINGS(assignment), &error) || !sl_spec_bind(spec, plan, &error) ||
        !sl_spec_expand(spec, plan, (sl_strings){0}, 1, &error))
        fail_msg("%s", error.text);
    sl_choose_columns(plan, false);
    return plan;
}

static const char *warnings_of(const sl_plan *plan) {
    return sl_strings_join(test_pool(), plan->warnings, "\n", "\n");
}

TEST(a_back_ends_declaration_alone_gives_its_axis_a_key_and_a_column) {
    const sl_plan *plan = plan_after("unroll=1,4,8", "{}");
    assert_int_equal(plan->cases.count, 3);
    assert_string_equal(sl_case_label(test_pool(), &plan->cases.at[1]), "later/a 1 unroll=4");
    assert_non_null(sl_column_named(plan->columns, "unroll"));
    assert_string_equal(warnings_of(plan), "");
}

TEST(a_later_key_and_a_later_column_give_way_to_the_users) {
    const sl_plan *plan = plan_after(
        "unroll=30", "{'params': [{'name': 'unroll', 'kind': 'integer'}], 'outcomes': [{'name': 'misses'}]}");
    assert_int_equal(sl_case_get(plan->cases.at, SL_FROM_PARAMS, "unroll").number, 30);
    assert_int_equal(sl_axis_number(plan->cases.at, "unroll", 0), 2);
    assert_int_equal(sl_column_named(plan->columns, "unroll")->origin, SL_FROM_PARAMS);
    assert_int_equal(sl_column_named(plan->columns, "speedlab_unroll")->origin, SL_FROM_CASE);
    assert_int_equal(sl_column_named(plan->columns, "misses")->origin, SL_FROM_OUTCOMES);
    assert_int_equal(sl_column_named(plan->columns, "speedlab_misses")->origin, SL_FROM_ROUNDS);
    expect_contains(warnings_of(plan), "--set unroll sets the parameter of toy");
    expect_contains(warnings_of(plan), "the outcome \"misses\" keeps its name");
}

TEST(a_later_parameter_has_no_column_and_leaves_its_name_free_unless_it_is_set) {
    write_text("serial_mine.c", "#include \"speedlab.h\"\n"
                                "static void run(sl_call *call) { (void)call; (void)pattern; }\n"
                                "SL_VARIANT(.run = run);\n");
    write_text("a.json", "{\"algorithm\": \"spmv\", \"sizes\": 9, \"iterations\": 1, \"sources\": \"*.c\", "
                         "\"backends\": \"serial/mine\", \"defines\": {\"pattern\": 7}}");
    expect_status(SPEEDLAB("run", "a.json", "--out", "theirs", "--no-report"), 1); // it computes nothing
    expect_contains(read_text("theirs/results.csv"), ",precision,pattern,tile,");
    assert_non_null(ROW(read_csv("theirs/results.csv"), "pattern", "7"));

    outcome both =
        SPEEDLAB("run", "a.json", "--set", "params.pattern=random", "--out", "both", "--no-report");
    expect_contains(both.err, "the define \"pattern\" keeps its name");
    assert_non_null(ROW(read_csv("both/results.csv"), "param_pattern", "random", "pattern", "7"));
    expect_contains(read_text("both/results.csv"), ",precision,pattern,tile,");

    expect_status(SPEEDLAB("run", "spmv", "--set", "sizes=9", "--only", "serial/naive", "--out", "plain",
                           "--no-report"),
                  0);
    expect_contains(read_text("plain/results.csv"), ",precision,tile,");
}

TEST(what_a_released_algorithm_gains_follows_all_other_columns) {
    const sl_plan *plan =
        plan_after("fresh=3", "{'name': 'pi', 'params': [{'name': 'fresh', 'kind': 'integer'}], "
                              "'outcomes': [{'name': 'novel'}, {'name': 'estimate'}]}");
    const sl_column *end = plan->columns.at + plan->columns.count;
    assert_string_equal(end[-2].name, "fresh");
    assert_string_equal(end[-1].name, "novel");
    assert_string_equal(sl_column_named(plan->columns, "error")[1].name, "estimate");
    assert_string_equal(sl_column_named(plan->columns, "error")[2].name, "tile");
}

// "valley" is one of tests/algos, and stands for an algorithm of a later release.
TEST(a_later_algorithm_gives_way_to_a_users_folder) {
    expect_status(SPEEDLAB("new", "valley"), 0);
    outcome result = SPEEDLAB("run", "valley", "--dry-run", "--only", "serial");
    expect_status(result, 0);
    expect_contains(result.err, "valley is taken as your folder");
    expect_contains(result.out, "degree=16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_users_column_with_a_reserved_name_gets_a_prefix_and_a_warning),
        IN_SCRATCH(the_headings_of_samples_and_tune_overwrite_no_parameter),
        IN_SCRATCH(a_parameter_keeps_the_name_of_an_axis_that_no_case_has),
        IN_SCRATCH(a_back_ends_declaration_alone_gives_its_axis_a_key_and_a_column),
        IN_SCRATCH(a_later_key_and_a_later_column_give_way_to_the_users),
        IN_SCRATCH(a_later_parameter_has_no_column_and_leaves_its_name_free_unless_it_is_set),
        IN_SCRATCH(what_a_released_algorithm_gains_follows_all_other_columns),
        IN_SCRATCH(a_later_algorithm_gives_way_to_a_users_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
