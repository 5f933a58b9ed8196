// Importing CSV and TSV.
#include "import/units.h"
#include "support/made_up.h"

#define IMPORT(text, ...) (write_text("t.csv", text), SPEEDLAB("import", "t.csv", "-o", "run", ##__VA_ARGS__))

static const cJSON *rows_after(outcome result) {
    expect_status(result, 0);
    return read_csv("run/results.csv");
}

TEST(rows_that_agree_are_samples_and_one_without_a_time_has_failed) {
    const cJSON *rows =
        rows_after(IMPORT("impl,Size,run,time_ms,setup (us),mflops\n"
                          "a,10,1,6,1,50\na,10,2,1,1,60\na,10,3,2,1,70\na,10,4,3,3,10\na,10,5,4,3,20\na,10,6,"
                          "5,3,30\nb,10,1,,,\nb,20,1,timeout,,\nb,20,2,8,,\n"));
    assert_int_equal(cJSON_GetArraySize(rows), 3);
    ROW(rows, "variant", "a", "impl", "a", "size", "10", "samples", "6", "total_s", "0.0035", "compute_s",
        "0.0035", "total_lo_s", "0.001", "total_hi_s", "0.006", "setup_s", "2e-06", "mflops", "40",
        "mflops_hi", "70", "checked", "false");
    ROW(rows, "variant", "b", "size", "10", "status", "failed", "reason", "line 8 of t.csv has no time");
    expect_contains(sl_text(ROW(rows, "size", "20", "total_s", "0.008"), "note"),
                    "1 of its 2 samples had no time");
    assert_int_equal(cJSON_GetArraySize(read_csv("run/samples.csv")), 7);
}

TEST(a_file_as_spreadsheets_save_it_gives_the_same_run) {
    static const char *const forms[] = {
        "variant,size,time_ms\na,1000,1250.5\nb,2000,0.25\n",
        "\ufeffVARIANT;Size;Time (ms)\r\na;1000;1250,5\r\nb;2000;0,25\r\n",
        "Times, in ms;;\n;;\nvariant;size;time_ms\na;1.000;1.250,5\n;;\nb;2\u00a0000;0,25\n;;\n",
        "sep=,\nRows,2\nvariant,size,\"time_ms\"\n\"a\",\"1,000\",\"1,250.5\"\n \nb,\"2,000\",2.5E-01",
        "variant\tsize\ttime\t\r\t\t[ms]\t\ra\t1e3\t1.2505D+03\t\rb\t2000.0\t.25\t\rTotal\t3000\t1250.75\t\r",
        ",time,size,variant\n0,1.2505 s,1000,a\n,time,size,variant\n1,250us,2000,b\n",
        "# variant, size, time_ms\na, 1000, 1250.5\n# c, 1, 1\nb, 2000, 0.25\n",
    };
    const char *clean = NULL;
    for (size_t i = 0; i < SL_LENGTH(forms); i++) {
        ROW(rows_after(IMPORT(forms[i])), "variant", "a", "size", "1000", "total_s", "1.2505");
        clean = sl_or(clean, read_text("run/results.csv"));
        assert_string_equal(read_text("run/results.csv"), clean);
    }
    expect_status(PROGRAM("gzip", "t.csv"), 0);
    expect_status(SPEEDLAB("import", "t.csv.gz"), 0);
    assert_string_equal(read_text("reports/t/results.csv"), clean);
}

TEST(what_is_ambiguous_names_the_option_that_settles_it) {
    static const char *const trials[][4] = {
        {"n,time_s\n1,\"1,500\"\n", "line 2: \"1,500\"", "decimal=.", "1500"},
        {"n\ttime_s\n1\t1,500\n", "may have decimals or thousands", "decimal=,", "1.5"},
        {"n;time_s\n1;1.500\n", "may have decimals or thousands", "decimal=,", "1500"},
        {"time_s\n1,5\n", "line 2: it has 2 cells", "separator=", NULL},
        {"n,time\n1,2\n", "has no unit of time", "unit=ms", "0.002"},
        {"n,time (\xb5s)\n1,2\n", "line 1 is not UTF-8", "encoding=cp1252", "2e-06"},
        {"n,cost\n1,2 min\n", "The headings are n, cost", "time=", NULL},
    };
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        outcome refused = IMPORT(trials[i][0]);
        expect_status(refused, 2);
        expect_contains(refused.err, trials[i][1]);
        expect_contains(refused.err, trials[i][2]);
        if (trials[i][3])
            ROW(rows_after(IMPORT(trials[i][0], "--set", trials[i][2])), "total_s", trials[i][3]);
    }
    ROW(rows_after(IMPORT("n;time_s\n1;1,500\n")), "total_s", "1.5");
}

TEST(bad_input_is_named_and_nothing_is_written) {
    static const char *const trials[][3] = {
        {"", "name=x", "t.csv: it is empty"},
        {"n,time_s\n", "name=x", "holds no results"},
        {"n,time_s\n1,2\n2,about 3\n", "name=x", "line 3: \"about 3\" under \"time_s\" is no number"},
        {"n;time_s\n1;2.5\n2;3,5\n", "name=x", "use one mark throughout"},
        {"n,time_s\n\"1,2\n2,3\n", "name=x", "line 2: a quotation mark"},
        {"n,n,time_s\n1,2,3\n", "name=x", "two columns are headed \"n\""},
        {"impl,time_s\na,2\n", "variant=imp", "did you mean \"impl\""},
        {"impl,time_s\na,2\n", "tiem=x", "did you mean \"time\""},
        {"impl,time_s\na,2\n", "unit=parsec", "give ns, us"},
    };
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        outcome refused = IMPORT(trials[i][0], "--set", trials[i][1]);
        expect_status(refused, 2);
        expect_contains(refused.err, trials[i][2]);
    }
    assert_false(sl_exists("run"));
}

TEST(headings_show_their_units) {
    static const struct {
        const char *heading;
        double per_second;
    } times[] = {{"time_ms", 1e3}, {"Time (s)", 1}, {"seconds", 1},        {"wallMs", 1e3},
                 {"t [µs]", 1e6},  {"ns/op", 1e9},  {"time_ms_mean", 1e3}, {"run (min)", 1.0 / 60}};
    for (size_t i = 0; i < SL_LENGTH(times); i++)
        assert_true(sl_read_heading(test_pool(), times[i].heading).per_second == times[i].per_second);
    SL_FOR_STRING (other, SL_STRINGS("GB/s", "items_per_second", "gb_s", "s", "grid_h", "time_min", "status",
                                     "items", "second_dim"))
        assert_true(isnan(sl_read_heading(test_pool(), other).per_second));
    assert_true(sl_read_duration("1m2.5s", '.', NAN) == 62.5 &&
                sl_read_duration("1:00:02", '.', NAN) == 3602);
}

TEST(options_settle_the_columns) {
    const cJSON *rows = rows_after(
        IMPORT("n,CPU,GPU\n10,5,1\n20,9,\n", "--set=variants=CPU,GPU", "--set=unit=ms", "--set=size=n"));
    ROW(rows, "variant", "GPU", "size", "10", "total_s", "0.001");
    ROW(rows, "variant", "GPU", "size", "20", "status", "failed");
    rows = rows_after(IMPORT("day,k,np,init_s,cost,mem\nmon,1,2,9,4,10\ntue,1,2,9,6,30\n", "--set=time=cost",
                             "--set=unit=us", "--set=variant=k", "--set=ranks=np", "--set=metrics=mem",
                             "--set=ignore=day"));
    ROW(rows, "variant", "1", "ranks", "2", "total_s", "5e-06", "init_s", "9", "mem", "20", "samples", "2");
}

TEST(several_files_make_one_run) {
    write_text("a.csv", "N,time_s\n1,1\n2,2\n");
    write_text("b.csv", "Time (ms);n\n4000;2\n5000;3\n");
    outcome pooled = SPEEDLAB("import", "a.csv", "b.csv", "-o", "run");
    ROW(rows_after(pooled), "N", "2", "total_s", "3", "samples", "2");
    expect_contains(pooled.err, "--set variant=file");
    ROW(rows_after(SPEEDLAB("import", "a.csv", "b.csv", "-o", "run", "--set=variant=file")), "N", "2",
        "variant", "b", "total_s", "4");
}

TEST(a_report_of_a_file_has_scaling_and_says_where_it_comes_from) {
    need_program("gnuplot");
    write_text("t.csv",
               "variant,threads,time_s\n`touch ran`<b>,16,1\n`touch ran`<b>,1,8\n`touch ran`<b>,2,4\n");
    expect_status(SPEEDLAB("report", "t.csv", "--set", "title=Cluster"), 0);
    expect_contains(read_text("reports/t/tables/sweep-touch-ran-b.md"),
                    "| 2 | 4.00 s | 2.00× | 100% |\n| 16 | **1.00 s** | 8.00× | 50% |");
    assert_true(sl_exists("reports/t/charts/scaling-threads.png"));
    const char *page = read_text("reports/t/index.html");
    expect_contains(page, "<h1>Cluster</h1>");
    expect_contains(page, "Imported from t.csv; speedlab neither timed nor checked");
    SL_FOR_STRING (absent, SL_STRINGS("Measured with", "independent", "--set iterations", "`<b>"))
        expect_lacks(page, absent);
    expect_lacks(PROGRAM("find", ".").out, "/ran\n");
}

TEST(a_metric_of_cases_without_a_time_makes_no_empty_table) {
    write_text("t.csv", "size,time_s,mflops\n1,0,5\n");
    expect_status(SPEEDLAB("report", "t.csv", "-o", "run"), 0);
    assert_true(sl_exists("run/tables/total.md"));
    assert_false(sl_exists("run/tables/metrics.md"));
}

TEST(a_tuning_space_is_reported_by_its_best) {
    char *text = sl_copy("x,y,z,time_ms\n");
    for (int i = 0; i < 216; i++)
        sl_append(&text, "%d,%d,%d,%d\n", i / 36, i / 6 % 6, i % 6, i == 51 ? 1 : 2 + i);
    write_text("t.csv", keep_text(text));
    expect_contains(REPORT("t.csv").out, "measured with x 1, y 2, z 3 takes 1.00 ms");
    expect_contains(REPORT("t.csv", "--set=problem=x").out,
                    "At x 5, by total time, measured with y 0, z 0 takes 182 ms");
}

TEST(compare_judges_files_by_their_samples) {
    for (int slow = 0; slow < 2; slow++) {
        char *text = sl_copy(slow ? "N,time\n" : "n,time\n");
        for (int i = 0; i < 1000; i++)
            sl_append(&text, "%d,%d\n", i % 2, 1000 + i % 20 + (slow && i % 2 ? 300 : 0));
        write_text(slow ? "new.csv" : "old.csv", keep_text(text));
    }
    outcome result = SPEEDLAB("compare", "old.csv", "new.csv", "--set", "unit=us");
    expect_status(result, 1);
    expect_contains(result.out, "1 unchanged, 1 slower");
    expect_contains(result.out, "neither timed nor checked");
}

TEST(our_own_files_come_back_as_they_were) {
    make_up_run(
        "own", NULL, NULL,
        json_of("[{'variant': 'serial/naive', 's': 2, 'line': {'outcomes': {'angle': 0.5}}},"
                " {'variant': 'cuda/tuned', 'block': '16x16', 's': 0.5, 'upload': 0.25, 'line': {'outcomes': "
                "{'angle': 0.25}}},"
                " {'variant': 'openmp/naive', 'threads': 2, 'status': 'wrong', 'reason': 'off by one'}]"));
    expect_status(REPORT("own"), 0);
    SL_FOR_STRING (file, SL_STRINGS("own/samples.csv", "own/results.csv")) {
        ROW(rows_after(SPEEDLAB("import", file, "-o", "run")), "algorithm", "", "backend", "cuda", "variant",
            "tuned", "block", "16x16", "samples", "6", "compute_s", "0.5", "total_s", "0.75", "total_hi_s",
            "0.751", "upload_s", "0.25");
        expect_contains(SPEEDLAB("compare", "own", file).out, "3 unchanged");
    }
    ROW(read_csv("run/results.csv"), "threads", "2", "status", "wrong", "reason", "off by one");
    ROW(read_csv("run/results.csv"), "variant", "tuned", "angle", "0.25", "angle_lo", "");
    expect_contains(SPEEDLAB("import", "own/results.csv", "-o", "own").err, "give another --out");
    expect_contains(REPORT("own/samples.csv", "-o", "own").err, "holds a run of its own");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(rows_that_agree_are_samples_and_one_without_a_time_has_failed),
        IN_SCRATCH(a_file_as_spreadsheets_save_it_gives_the_same_run),
        IN_SCRATCH(what_is_ambiguous_names_the_option_that_settles_it),
        IN_SCRATCH(bad_input_is_named_and_nothing_is_written),
        IN_SCRATCH(headings_show_their_units),
        IN_SCRATCH(options_settle_the_columns),
        IN_SCRATCH(several_files_make_one_run),
        IN_SCRATCH(a_report_of_a_file_has_scaling_and_says_where_it_comes_from),
        IN_SCRATCH(a_metric_of_cases_without_a_time_makes_no_empty_table),
        IN_SCRATCH(a_tuning_space_is_reported_by_its_best),
        IN_SCRATCH(compare_judges_files_by_their_samples),
        IN_SCRATCH(our_own_files_come_back_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
