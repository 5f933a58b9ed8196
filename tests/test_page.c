// Pages: what they say, and where they lead.
#include "support/reports.h"

TEST(one_case_or_none_that_is_ok_still_gives_a_report) {
    make_up_run("one", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 0.5}]"));
    expect_contains(REPORT("one").out, "serial/naive takes 500 ms");
    expect_contains(read_text("one/tables/total.md"), "| 100 | 500 ms |");
    assert_true(sl_exists("one/charts/time-total.gp") && !sl_exists("one/charts/speedup-total.gp"));
    make_up_run("none", NULL, NULL,
                json_of("[{'variant': 'serial/naive', 'status': 'failed', 'reason': 'it crashed'}]"));
    expect_status(REPORT("none"), 0);
    expect_contains(read_text("none/index.html"), "No case has a time");
    expect_contains(read_text("none/tables/total.md"), "failed: it crashed");
    assert_false(sl_exists("none/charts"));
    make_up_run("empty", NULL, NULL, NULL);
    expect_status(REPORT("empty"), 0);
}

TEST(the_method_names_each_library_and_processor_once) {
    make_up_run("run",
                json_of("{'backends': {'opencl': {'devices': [{'name': 'pthread-toy', 'type': 'CPU'}, "
                        "{'name': 'Toy GPU', 'type': 'GPU'}]}}}"),
                NULL,
                json_of("[{'variant': 'serial/naive', 's': 1, 'line': {'facts': {'OpenBLAS': 'OpenBLAS "
                        "0.3.21 NO_LAPACKE'}}}]"));
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/index.html"), "Libraries: OpenBLAS 0.3.21.");
    expect_contains(read_text("run/index.html"), "Toy CPU (8 cores), Toy GPU");
}

TEST(several_specs_get_an_index_and_no_report_only_prints) {
    write_text("specs/one.json",
               "{\"algorithm\": \"faulty\", \"backends\": \"serial/naive\", \"rounds\": 1}");
    write_text("specs/two #2.json", read_text("specs/one.json"));
    outcome result = SPEEDLAB("run", "specs", "--out", "plain", "--no-report");
    expect_status(result, 0);
    expect_contains(result.out, "one: total time");
    assert_false(sl_exists("plain/index.html") || sl_exists("plain/one/tables"));
    expect_status(REPORT("plain"), 0);
    expect_contains(read_text("plain/index.html"), "href=\"two%20%232/index.html\"");
    result = SPEEDLAB("run", "specs", "--out", "full");
    assert_true(sl_ends_with(result.out, "full/index.html\n") && sl_exists("full/one/index.html"));
    expect_contains(read_text("full/index.html"), "href=\"one/index.html\"");
    result = SPEEDLAB("run", "specs/one.json", "--check", "--out", "checked");
    expect_contains(result.out, "cases ok");
    assert_false(sl_exists("checked/tables"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(one_case_or_none_that_is_ok_still_gives_a_report),
        IN_SCRATCH(the_method_names_each_library_and_processor_once),
        IN_SCRATCH(several_specs_get_an_index_and_no_report_only_prints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
