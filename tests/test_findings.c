// The verdicts on a paper's findings: their direction, their size, and the scoreboard.
#include "support/made_up.h"

static const char *const VARIANTS =
    "[{'variant': 'serial/naive', 's': 1}, {'variant': 'openmp/naive', 's': 0.98, 'doubt': 0.1, 'threads': "
    "2},"
    " {'variant': 'mpi/naive', 's': 0.1, 'ranks': 64},"
    " {'variant': 'cuda/tuned', 's': 0.01, 'line': {'outcomes': {'angle': 0.5}}},"
    " {'variant': 'cuda/naive', 'transfer': 'pageable', 's': 2},"
    " {'variant': 'cuda/naive', 'transfer': 'pinned', 's': 0.5},"
    " {'variant': 'serial/naive', 'size': '200', 'status': 'skipped', 'reason': 'too slow; add --hurry'}]";

// In the paper, the GPU is 0.1, 0.5 and 4 times as fast as the CPU.
static const char *judged(const char *finding, const cJSON *cases) {
    const char *spec =
        keep_text(sl_format("{'published': {'source': 'A paper', 'findings': [{'claim': 'So', %s}],"
                            " 'columns': [{'label': 'CPU', 'variant': 'serial/naive'}, {'label': 'GPU', "
                            "'variant': 'cuda/naive'}],"
                            " 'rows': [{'size': 10, 'seconds': [1, 10]}, {'size': 100, 'seconds': [5, 10]},"
                            " {'size': 1000, 'seconds': [40, 10]}]}}",
                            finding));
    make_up_run("run", NULL, json_of(spec), cases);
    expect_status(REPORT("run"), 0);
    return read_text("run/tables/findings.md");
}

// Pairs of a size and the GPU's speed-up there, up to a 0.
#define GAINS(...) cases_with((const double[]){__VA_ARGS__, 0})
static const cJSON *cases_with(const double *pair) {
    cJSON *cases = json_of("[]");
    for (; *pair; pair += 2)
        for (int gpu = 0; gpu < 2; gpu++)
            cJSON_AddItemToArray(cases, sl_json_copy(json_of(keep_text(sl_format(
                                            "{'variant': '%s/naive', 'size': '%g', 's': %g}",
                                            gpu ? "cuda" : "serial", pair[0], gpu ? 1 : pair[1])))));
    return cases;
}

#define GPU_GAIN(more) "'tests': [{'ratio': ['serial/naive', 'cuda/naive'], " more "}]"

TEST(verdicts_come_from_the_data) {
    const cJSON *cases = json_of(VARIANTS);
    const char *both = judged("'for_each': [{'transfer': 'pageable'}, {'transfer': 'pinned'}], " GPU_GAIN(
                                  "'at': [{'size': 100}], 'below': 1"),
                              cases);
    expect_contains(both, "| So (pageable) | size 100 | 0.500× | 0.500× | holds here | about the same |");
    expect_contains(both, "| So (pinned) | size 100 | 0.500× | 2.00× | does not hold here | reversed |");
    expect_contains(read_text("run/tables/evidence.md"),
                    "| serial/naive ÷ cuda/naive | size 100 | 0.500× | 2.00× (1.99× to 2.01×) | below 1 |");
    assert_true(sl_exists("run/tables/findings.tex"));
    expect_contains(judged("'tests': [{'ratio': ['serial/naive', 'openmp/naive'], 'above': 1}]", cases),
                    "too close to call");
    expect_contains(judged("'tests': [{'value': 'cuda/tuned', 'measure': 'angle', 'published': [0.501], "
                           "'above': 0.49, 'below': 0.51}]",
                           cases),
                    "| 0.5010 | 0.5000 | holds here |");
    expect_contains(judged("'tests': [{'ratio': ['serial/naive', 'cuda/tuned'], 'over': ['serial/naive', "
                           "'cuda/naive'], 'below': 40}]",
                           cases),
                    "| – | 50.0× | does not hold here |");
    const char *partly = judged("'tests': [{'ratio': ['serial/naive', 'cuda/tuned'], 'at': [{'size': 100}, "
                                "{'size': 200}], 'above': 1}]",
                                cases);
    expect_contains(partly, "| not tested<sup>");
    expect_contains(partly, "serial/naive: too slow.");
    expect_contains(judged("'tests': [{'ratio': ['serial/naive', 'mpi/naive'], 'above': 1}]", cases),
                    "share 8 cores");
    const char *busy =
        judged("'tests': [{'ratio': ['serial/naive', 'openmp/naive'], 'above': 1}]",
               json_of("[{'variant': 'cuda/naive', 's': 1}, "
                       "{'variant': 'serial/naive', 's': 1}, {'variant': 'openmp/naive', 's': 5, "
                       "'threads': 2, 'line': {'waited': 0.6}}]"));
    expect_contains(busy, "| not tested<sup>");
    expect_contains(busy, "waited for cores");
}

TEST(the_size_of_an_effect_is_judged_apart_from_its_direction) {
    const char *wins = GPU_GAIN("'at': [{'size': 1000}], 'above': 1");
    expect_contains(judged(wins, GAINS(1000, 40)), "| 4.00× | 40.0× | holds here | larger (10.0×) |");
    expect_contains(judged(wins, GAINS(1000, 2)), "| holds here | smaller (2.00×) |");
    expect_contains(judged(wins, GAINS(1000, 5)), "| holds here | about the same |");
    expect_contains(judged(GPU_GAIN("'at': [{'size': 10}], 'below': 1"), GAINS(10, 0.01)),
                    "| holds here | larger (10.0×) |");
    const char *thrice = GPU_GAIN("'at': [{'size': 1000}], 'above': 1, 'claimed': {'above': 3}");
    expect_contains(judged(thrice, GAINS(1000, 40)), "| holds here | as claimed |");
    expect_contains(judged(thrice, GAINS(1000, 2)), "| holds here | smaller than claimed |");
}

TEST(an_axis_of_names_is_matched_with_the_papers_in_any_order) {
    make_up_run(
        "run", NULL,
        json_of("{'published': {'source': 'A paper', 'columns': [{'label': 'GPU', 'variant': 'cuda/naive'}],"
                " 'rows': [{'transfer': 'pinned', 'seconds': [5]}, {'transfer': 'pageable', 'seconds': [7]}],"
                " 'findings': [{'claim': 'So', 'tests': [{'value': 'cuda/naive', 'along': 'transfer', "
                "'below': 9}]}]}}"),
        json_of(VARIANTS));
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/tables/evidence.md"), "| pageable | 7.00 s | 2.00 s");
    expect_contains(read_text("run/tables/evidence.md"), "| pinned | 5.00 s | 500 ms");
}

TEST(a_crossover_holds_wherever_it_comes) {
    const char *overtakes = GPU_GAIN("'along': 'size', 'above': 1, 'eventually': true");
    expect_contains(judged(overtakes, GAINS(10, 0.5, 100, 2, 1000, 9)),
                    "| from size 1000 | from size 100 | holds here | earlier |");
    expect_contains(judged(overtakes, GAINS(600, 2, 50, 2, 300, 0.5)),
                    "| from size 600 | holds here | about the same |");
    expect_contains(judged(overtakes, GAINS(1000, 0.5, 5000, 2)), "| from size 5000 | holds here | later |");
    expect_contains(judged(overtakes, GAINS(100, 2, 1000, 0.5)), "| not by size 1000 | does not hold here |");
    expect_contains(judged(overtakes, GAINS(10, 0.1, 100, 0.5)), "| not by size 100 | not tested |");
}

TEST(a_finding_that_the_papers_own_figures_contradict_is_marked) {
    const cJSON *cases = GAINS(100, 2, 2000, 3);
    const char *always = judged(GPU_GAIN("'along': 'size', 'above': 1"), cases);
    expect_contains(always, "| holds here |");
    expect_contains(always, "The paper's own figures do not bear this out.");
    expect_lacks(judged(GPU_GAIN("'along': 'size', 'above': 1, 'eventually': true"), cases), "bear this out");
    // The paper says nothing of blocks, so it has no figure for either side.
    expect_lacks(judged("'tests': [{'ratio': [{'variant': 'cuda/naive', 'block': 8}, {'variant': "
                        "'cuda/naive', 'block': 64}], 'above': 1}]",
                        cases),
                 "bear this out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(verdicts_come_from_the_data),
        IN_SCRATCH(the_size_of_an_effect_is_judged_apart_from_its_direction),
        IN_SCRATCH(an_axis_of_names_is_matched_with_the_papers_in_any_order),
        IN_SCRATCH(a_crossover_holds_wherever_it_comes),
        IN_SCRATCH(a_finding_that_the_papers_own_figures_contradict_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
