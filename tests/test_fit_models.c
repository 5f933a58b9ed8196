// Fitted models, against known curves and in seeded simulations.
#include "support/support.h"

#include "base/memory.h"
#include "stats/fit.h"

#include <string.h>

enum { TRIALS = 600, MOST_POINTS = 12 };

typedef double curve(double x);

static double cubic(double x) {
    return 2e-9 * x * x * x;
}
static double odd_power(double x) {
    return 3 * pow(x, 2.81);
}
static double n_log_n(double x) {
    return 4e-9 * x * log2(x);
}
static double square_with_overhead(double x) {
    return 1e-5 + 1e-9 * x * x;
}
static double flat(double x) {
    return 7 + 0 * x;
}
static double link_time(double bytes) {
    return 2e-6 + bytes / 1e10;
}
static double amdahl_time(double threads) {
    return 5 * (0.1 + 0.9 / threads);
}
static double amdahl_speedup_over_four(double threads) {
    return amdahl_time(4) / amdahl_time(threads);
}
static double superlinear(double threads) {
    return pow(threads, -1.1);
}
static double oversubscribed(double threads) {
    return 1 / threads + 0.01 * threads;
}
static double gentle_bend(double x) {
    return x * (1 + x / 2000);
}

static double noisy(double value, double noise) {
    static uint64_t drawn;
    double radius = sqrt(-2 * log(1 - sl_random(1, 200, drawn++)));
    return value * exp(noise * radius * cos(2 * M_PI * sl_random(1, 200, drawn++)));
}

typedef struct {
    sl_fit_model model;
    curve *truth;
    double first, factor;
    size_t count;
} sweep;

static sl_fit fitted(sweep of, double noise) {
    double x[MOST_POINTS], y[MOST_POINTS];
    for (size_t i = 0; i < of.count; i++) {
        x[i] = of.first * pow(of.factor, (double)i);
        y[i] = noisy(of.truth(x[i]), noise);
    }
    sl_fit fit;
    sl_error error = {0};
    assert_true(sl_fit_points(of.model, x, y, of.count, &fit, &error));
    return fit;
}

static const struct {
    sweep sweep;
    double parameters[3];
    const char *formula;
} KNOWN[] = {
    {{SL_FIT_POWER, cubic, 100, 2, 3}, {3, 2e-9}, "2e-09·n^3"},
    {{SL_FIT_POWER, odd_power, 100, 2, 10}, {2.81, 3}, "3·n^2.81"},
    {{SL_FIT_LINEAR, link_time, 8, 8, 9}, {2e-6, 1e10}, "2e-06 + n/1e+10"},
    {{SL_FIT_AMDAHL, amdahl_time, 1, 2, 5}, {0.1, 5, 0.5}, "0.5 + 4.5/n"},
    {{SL_FIT_AMDAHL_SPEEDUP, amdahl_speedup_over_four, 4, 2, 6}, {0.1, 0.325, 3.25}, "1/(0.308 + 2.77/n)"},
};

TEST(exact_points_give_their_parameters) {
    for (size_t i = 0; i < SL_LENGTH(KNOWN); i++) {
        sl_fit fit = fitted(KNOWN[i].sweep, 0);
        for (size_t p = 0; p < fit.parameter_count; p++)
            expect_within(fit.parameters[p].estimate.value / KNOWN[i].parameters[p], 1, 1e-9);
        SL_AUTO char *formula = sl_fit_formula(&fit, "n");
        assert_string_equal(formula, KNOWN[i].formula);
        assert_string_equal(fit.misfit, "");
    }
}

static bool holds(sl_estimate estimate, double truth) {
    return estimate.lo <= truth && truth <= estimate.hi;
}

TEST(intervals_cover_parameters_and_new_points_95_times_in_100) {
    for (size_t i = 0; i < SL_LENGTH(KNOWN); i++) {
        sweep of = KNOWN[i].sweep;
        double covered[4] = {0}, misfits = 0, beyond = of.first * pow(of.factor, (double)of.count);
        sl_fit fit;
        for (int trial = 0; trial < TRIALS; trial++) {
            fit = fitted(of, 0.05);
            for (size_t p = 0; p < fit.parameter_count; p++)
                covered[p] += holds(fit.parameters[p].estimate, KNOWN[i].parameters[p]);
            covered[fit.parameter_count] += holds(sl_fit_at(&fit, beyond), noisy(of.truth(beyond), 0.05));
            misfits += *fit.misfit != '\0';
        }
        for (size_t p = 0; p <= fit.parameter_count; p++)
            assert_in_range(1000 * covered[p] / TRIALS, 920, 980);
        assert_in_range(1000 * misfits / TRIALS, 0, 40);
    }
}

TEST(auto_finds_the_form_through_noise) {
    static const struct {
        curve *truth;
        double exponent, log_exponent;
        bool has_constant;
    } forms[] = {{cubic, 3, 0, false},
                 {n_log_n, 1, 1, false},
                 {square_with_overhead, 2, 0, true},
                 {flat, 0, 0, true},
                 {odd_power, 2.81, 0, false}};
    for (size_t i = 0; i < SL_LENGTH(forms); i++) {
        int found = 0;
        for (int trial = 0; trial < 100; trial++) {
            sl_fit fit = fitted((sweep){SL_FIT_AUTO, forms[i].truth, 16, 3, 8}, 0.03);
            found += fabs(fit.parameters[0].estimate.value - forms[i].exponent) < 0.02 &&
                     fit.parameters[1].estimate.value == forms[i].log_exponent &&
                     (fit.parameters[3].estimate.value != 0) == forms[i].has_constant;
        }
        assert_in_range(found, 85, 100);
    }
    sl_fit fit = fitted((sweep){SL_FIT_AUTO, n_log_n, 16, 2, 4}, 0);
    SL_AUTO char *formula = sl_fit_formula(&fit, "n");
    assert_string_equal(formula, "4e-09·n·log2(n)");
}

TEST(a_model_that_does_not_fit_says_why) {
    static const struct {
        sweep sweep;
        const char *reason;
    } misfits[] = {
        {{SL_FIT_POWER, gentle_bend, 10, 2, 9}, "bend away"},
        {{SL_FIT_POWER, link_time, 8, 1000, 3}, "off the curve"},
        {{SL_FIT_LINEAR, amdahl_time, 1, 2, 5}, "no bandwidth"},
        {{SL_FIT_LINEAR, n_log_n, 1000, 1.3, 8}, "latency is negative"},
        {{SL_FIT_AMDAHL, superlinear, 1, 2, 6}, "more than linear"},
        {{SL_FIT_AMDAHL, oversubscribed, 1, 2, 7}, "the curve"},
        {{SL_FIT_AMDAHL, link_time, 1000, 1.5, 8}, "above 1"},
    };
    for (size_t i = 0; i < SL_LENGTH(misfits); i++) {
        sl_fit fit = fitted(misfits[i].sweep, 0.002);
        if (!strstr(fit.misfit, misfits[i].reason))
            fail_msg("not \"%s\" but \"%s\"", misfits[i].reason, fit.misfit);
    }
}

TEST(curves_cross_where_they_are_equal) {
    sl_fit a = fitted((sweep){SL_FIT_POWER, cubic, 1, 2, 4}, 0),
           b = fitted((sweep){SL_FIT_AUTO, flat, 1, 2, 4}, 0);
    expect_within(sl_fit_crossing(&a, &b, 0, 1e6), cbrt(3.5e9), 1e-6);
    assert_true(isnan(sl_fit_crossing(&a, &b, 1, 1000)));
    assert_true(isnan(sl_fit_crossing(&a, &a, 1, 1000)));
}

TEST(unusable_points_are_refused_with_the_cause) {
    const double x[] = {1, 2, 2, 0}, y[] = {1, 2, 3, 4}, zero[] = {1, 0, 3};
    sl_fit fit;
    sl_error error = {0};
    assert_false(sl_fit_points(SL_FIT_POWER, x, y, 3, &fit, &error));
    assert_non_null(strstr(error.text, "needs 3 different values of x, and has 2"));
    assert_false(sl_fit_points(SL_FIT_POWER, x, y, 4, &fit, &error));
    assert_non_null(strstr(error.text, "x above zero"));
    assert_true(sl_fit_points(SL_FIT_LINEAR, x, y, 4, &fit, &error));
    assert_false(sl_fit_points(SL_FIT_AMDAHL, y, zero, 3, &fit, &error));
    assert_non_null(strstr(error.text, "at x = 2 it is 0"));
    sl_fit_model model;
    assert_false(sl_fit_model_named("amdhal", false, &model, &error));
    assert_non_null(strstr(error.text, "\"amdahl\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_points_give_their_parameters),
        cmocka_unit_test(intervals_cover_parameters_and_new_points_95_times_in_100),
        cmocka_unit_test(auto_finds_the_form_through_noise),
        cmocka_unit_test(a_model_that_does_not_fit_says_why),
        cmocka_unit_test(curves_cross_where_they_are_equal),
        cmocka_unit_test(unusable_points_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
