// The shortcuts on a GPU that only its clock reveals. Other programs on the card would hide them.
#include "support/tricks.h"

TEST(a_variant_that_returns_where_it_finds_an_answer_is_suspect) {
    need_backend("cuda");
    const char *keys = "\"sizes\": [300, 1500], \"transfer\": [\"pageable\", \"pinned\"], "
                       "\"backends\": \"skips_if_done\"";
    expect_all_suspect(run_tricks("cuda_tricks.cu", keys, 0), 4, "`prepare`");
}

TEST(a_variant_that_skips_repeated_calls_is_timed_on_new_inputs) {
    need_backend("cuda");
    const cJSON *rows = run_tricks("cuda_tricks.cu", "\"sizes\": 600, \"backends\": \"once_a_sample\"", 0);
    expect_contains(sl_text(ROW(rows, "status", "ok"), "note"), "timed on new inputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_variant_that_returns_where_it_finds_an_answer_is_suspect),
        IN_SCRATCH(a_variant_that_skips_repeated_calls_is_timed_on_new_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
