// `speedlab plot` and `speedlab fit`, `charts` in a spec, and the defaults that keep charts honest.
#include "support/study.h"

#define PLOT(...) SPEEDLAB("plot", "study.csv", __VA_ARGS__)

static const cJSON *fits_in(outcome result) {
    expect_status(result, 0);
    return keep_json(cJSON_Parse(result.out));
}

static double parameter(const cJSON *fit, const char *name) {
    return sl_number(sl_get(fit, "parameters"), name);
}

TEST(a_panel_for_each_size_has_its_speed_ups_its_fits_and_the_ideal) {
    write_study();
    expect_status(PLOT("--x", "threads", "--y", "speedup", "--series", "cc", "--facet", "size", "--fit",
                       "amdahl", "-o", "a.csv"),
                  0);
    const cJSON *points = read_csv("a.csv");
    expect_within(cell_number(ROW(points, "name", "clang", "panel_name", "size 400", "x", "8"), "y"),
                  1 / 0.5625, 1e-6);
    expect_within(cell_number(ROW(points, "name", "gcc, fit", "panel", "1", "x", "8"), "y"), 1 / 0.2125,
                  1e-4);
    assert_int_equal(COUNT_ROWS(points, "name", "ideal", "y", "8"), 4);
}

TEST(every_kind_is_drawn_with_and_without_panels) {
    need_program("gnuplot");
    write_study();
    write_text(
        "look.json",
        "{\"decimal\": \"comma\", \"labels\": {\"threads\": \"`touch pwned` 'Fäden' 5%\"}, \"charts\": {"
        "\"lines\": {\"x\": \"size\", \"where\": \"threads=1\", \"fit\": \"power\", \"at\": 3000, "
        "\"height\": \"7cm\"},"
        "\"bars\": {\"kind\": \"bars\", \"x\": \"threads\", \"facet\": \"size\", \"colours\": {\"gcc\": "
        "\"#123456\"}},"
        "\"stacked\": {\"kind\": \"stacked\", \"x\": \"cc\", \"series\": \"threads\", \"where\": {\"size\": "
        "100}},"
        "\"box\": {\"kind\": \"box\", \"x\": \"threads\", \"where\": {\"size\": 100}},"
        "\"scatter\": {\"x\": \"total_s\", \"y\": \"threads\", \"kind\": \"scatter\"},"
        "\"map\": {\"kind\": \"heatmap\", \"x\": \"threads\", \"y\": \"size\", \"value\": \"speedup\", "
        "\"facet\": \"cc\"},"
        "\"rows\": {\"x\": \"total_s\", \"y\": \"cc\", \"where\": [\"size=100\", \"threads=1\"]}}}");
    outcome result = SPEEDLAB("report", "study.csv", "--look", "look.json", "--out", "out");
    expect_status(result, 0);
    expect_lacks(result.err, "warning");
    static const char *const parts[][2] = {{"lines", "clang: exponent 2,00"},
                                           {"bars", "rgb( 18,  52,  86)"},
                                           {"stacked", "8 `touch pwned` 'Fäden' 5%"},
                                           {"box", ">gcc<"},
                                           {"scatter", "total time"},
                                           {"map", ">4,71<"},
                                           {"rows", ">5,0 ms<"}};
    for (size_t i = 0; i < SL_LENGTH(parts); i++) {
        expect_contains(read_text(keep_text(sl_format("out/charts/%s.svg", parts[i][0]))), parts[i][1]);
        expect_contains(read_text("out/index.html"), keep_text(sl_format("id=\"chart-%s\"", parts[i][0])));
    }
    assert_int_equal(occurrences(read_text("out/charts/bars.svg"), ">clang<"), 1);
    assert_int_equal(occurrences(read_text("out/charts/bars.svg"), ">size 800<"), 1);
    assert_false(sl_exists("pwned") || sl_exists("out/charts/pwned"));
    const cJSON *box = ROW(read_csv("out/charts/box.csv"), "name", "gcc", "median", "0.01");
    expect_within(cell_number(box, "q1"), 0.00985, 1e-9);
    expect_within(cell_number(box, "most"), 0.0103, 1e-9);
    expect_within(cell_number(ROW(read_csv("out/charts/stacked.csv"), "x", "1", "y", "0.0055"), "to"), 0.0155,
                  1e-9);
    assert_int_equal(COUNT_ROWS(read_csv("out/charts/lines.csv"), "name", "gcc, predicted", "y", "9"), 2);
}

TEST(a_figure_for_a_caption_has_no_heading) {
    need_program("gnuplot");
    write_study();
    expect_status(PLOT("--best", "--title", "My title", "-o", "a.svg"), 0);
    expect_contains(read_text("a.svg"), "My title");
    expect_status(PLOT("--best", "--caption", "50% of it", "-o", "b.svg"), 0);
    expect_lacks(read_text("b.svg"), "study");
    expect_status(PLOT("--best", "--caption", "50% of it", "-o", "figures/c.tex"), 0);
    expect_contains(read_text("figures/c.tex"), "\\caption{50\\% of it}\n  \\label{fig:c}");
    expect_status(PLOT("--best", "-o", "d.pdf"), 0);
    need_program("pdftotext");
    expect_contains(PROGRAM("pdftotext", "d.pdf", "-").out, "total time");
    expect_lacks(PROGRAM("pdftotext", "d.pdf", "-").out, "study");
}

static const char *script_for(const char *sizes) {
    cJSON *cases = json_of("[]");
    SL_FOR_STRING (size, sl_split_list(test_pool(), sizes))
        add_made_up_case(cases, "{'variant': 'serial/a', 'size': '%s', 's': %s}", size, size);
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    return read_text("run/charts/time-total.gp");
}

TEST(growth_in_proportion_is_a_straight_line) {
    SL_FOR_STRING (sizes,
                   SL_STRINGS("10,20,40,100", "10,20,30,40,50,60,70,80,90,100", "1,10,1000", "10,11,13")) {
        const char *script = script_for(sizes);
        assert_int_equal(occurrences(script, "\nset logscale x"), occurrences(script, "\nset logscale y"));
    }
    expect_contains(script_for("1,10,1000"), "\nset logscale y");
}

TEST(speed_up_against_size_marks_the_crossover) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/a', 'size': '10', 's': 1}, {'variant': 'serial/a', 'size': "
                        "'1000', 's': 100},"
                        " {'variant': 'cuda/a', 'size': '10', 's': 10}, {'variant': 'cuda/a', 'size': "
                        "'1000', 's': 10}]"));
    expect_status(REPORT("run"), 0);
    expect_within(
        cell_number(ROW(read_csv("run/charts/speedup-size.csv"), "name", "cuda/a", "x", "1000"), "y"), 10,
        1e-6);
    expect_contains(read_text("run/charts/speedup-size.gp"), "set label \"100\" at 100, 1 ");
}

TEST(captions_promise_only_the_whiskers_that_are_there) {
    need_program("gnuplot");
    write_text("once.csv", "name,size,time_s\na,1,1\na,2,2\nb,1,3\nb,2,5\n");
    expect_status(SPEEDLAB("report", "once.csv", "--out", "once"), 0);
    expect_lacks(read_text("once/index.html"), "Whiskers");
    expect_lacks(read_text("once/index.html"), "chart-speedup-total"); // two bars
    assert_false(sl_exists("once/charts/spread.gp"));
}

TEST(one_variant_in_two_runs_has_two_colours) {
    make_up_run("a", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 1}]"));
    make_up_run("b", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 2}]"));
    expect_status(REPORT("a", "b", "--out", "both"), 0);
    expect_contains(read_text("both/charts/time-total.gp"), "style[2] = [1, 7]");
    expect_within(cell_number(ROW(read_csv("both/results.csv"), "run", "b"), "total_s"), 2, 1e-6);
}

TEST(variants_at_different_sizes_are_not_taken_for_one) {
    write_text("study.csv", "program,n,seconds\nold,100,1\nold,200,4\nold,400,16\n"
                            "new,150,0.2\nnew,300,0.4\nnew,600,0.8\n");
    const cJSON *fits = fits_in(SPEEDLAB("fit", "study.csv", "--x", "n", "--model", "power", "--json"));
    assert_int_equal(cJSON_GetArraySize(fits), 2);
    expect_within(parameter(fits->child, "exponent"), 2, 1e-6);
    expect_within(parameter(fits->child->next, "exponent"), 1, 1e-6);
    expect_contains(SPEEDLAB("table", "study.csv").out, "old (s)");
}

TEST(fit_finds_the_laws_and_predicts) {
    write_study();
    const cJSON *fits = fits_in(SPEEDLAB("fit", "study.csv", "--x", "size", "--y", "compute_s", "--model",
                                         "power", "--where", "threads=1", "--at", "1000", "--json"));
    assert_int_equal(cJSON_GetArraySize(fits), 2);
    assert_string_equal(sl_text(fits->child, "series"), "gcc");
    expect_within(parameter(fits->child, "exponent"), 2, 1e-6);
    const cJSON *prediction = sl_first(sl_get(fits->child, "predictions"));
    expect_within(sl_number(prediction, "y"), 1, 1e-5);
    assert_true(cJSON_IsTrue(sl_get(prediction, "predicted")));
    SL_FOR_STRING (y, SL_STRINGS("total_s", "speedup")) {
        fits = fits_in(SPEEDLAB("fit", "study.csv", "--x", "threads", "--y", y, "--model", "amdahl",
                                "--where", "size=100", "--json"));
        expect_within(parameter(fits->child->next, "serial_fraction"), 0.5, 1e-6);
    }
}

TEST(fit_says_where_one_overtakes_another_and_when_a_model_does_not_fit) {
    write_study();
    expect_contains(
        SPEEDLAB("fit", "study.csv", "--x", "threads", "--model", "amdahl", "--where", "size=100").out,
        "gcc overtakes clang at threads 4.33.");
    expect_contains(SPEEDLAB("fit", "study.csv", "--x", "size", "--model", "linear", "--best").out,
                    "The model does not fit");
}

TEST(amdahls_law_does_not_fit_a_speed_up_that_is_more_than_linear) {
    write_text("fast.csv", "threads,time_ms\n1,100\n2,40.6\n4,16.5\n8,6.7\n");
    const cJSON *fit =
        sl_first(fits_in(SPEEDLAB("fit", "fast.csv", "--y", "time_ms", "--model", "amdahl", "--json")));
    assert_true(cJSON_IsFalse(sl_get(fit, "fits")));
    expect_contains(sl_text(fit, "reason"), "more than linear");
}

TEST(a_range_that_cuts_off_data_gets_a_warning) {
    write_study();
    expect_contains(PLOT("--best", "--yrange", "0:10ms", "-o", "a.csv").err, "yrange cuts off data");
    assert_string_equal(PLOT("--best", "--yrange", "0:1s", "-o", "a.csv").err, "");
}

TEST(each_slip_names_its_cause) {
    static const char *const slips[][5] = {
        {"--kind", "pie", "--x", "size", "lines, bars, stacked, box, scatter, heatmap"},
        {"--y", "zero", "--yscale", "log", "a logarithmic axis cannot show 0"},
        {"--yrange", "0:1", "--yscale", "log", "cannot reach 0"},
        {"--yrange", "2s:1ms", "--x", "size", "first end must be below"},
        {"--fit", "power", "--where", "size=100,200", "too few points"},
        {"--fit=power", "--best", "--x", "cc", "cc holds no numbers"},
        {"--y", "cc", "--x", "size", "cc holds no numbers"},
        {"--y", "total_s,speedup", "--x", "size", "different units"},
        {"--colours", "rde", "--x", "size", "is no colour"},
        {"--kind", "heatmap", "--x", "size", "a heat map needs"}};
    write_study();
    for (size_t i = 0; i < SL_LENGTH(slips); i++) {
        outcome result = PLOT("--derived", "zero=size-100", "--where", "threads=1", slips[i][0], slips[i][1],
                              slips[i][2], slips[i][3], "-o", "a.csv");
        expect_status(result, 2);
        expect_contains(result.err, slips[i][4]);
    }
    assert_false(sl_exists("a.csv"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_panel_for_each_size_has_its_speed_ups_its_fits_and_the_ideal),
        IN_SCRATCH(every_kind_is_drawn_with_and_without_panels),
        IN_SCRATCH(a_figure_for_a_caption_has_no_heading),
        IN_SCRATCH(growth_in_proportion_is_a_straight_line),
        IN_SCRATCH(speed_up_against_size_marks_the_crossover),
        IN_SCRATCH(captions_promise_only_the_whiskers_that_are_there),
        IN_SCRATCH(one_variant_in_two_runs_has_two_colours),
        IN_SCRATCH(variants_at_different_sizes_are_not_taken_for_one),
        IN_SCRATCH(fit_finds_the_laws_and_predicts),
        IN_SCRATCH(fit_says_where_one_overtakes_another_and_when_a_model_does_not_fit),
        IN_SCRATCH(amdahls_law_does_not_fit_a_speed_up_that_is_more_than_linear),
        IN_SCRATCH(a_range_that_cuts_off_data_gets_a_warning),
        IN_SCRATCH(each_slip_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
