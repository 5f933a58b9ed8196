// Every algorithm's other data have another answer than the seed's own, and take the same work.
#include "support/in_process.h"

#include "problem/problem.h"

typedef struct {
    const char *algorithm, *variant, *size, *setting;
} example;

static double iterations_of(sl_job *job) {
    run_job(job);
    if (!passes_check(job))
        fail_msg("%s: %s", job->algorithm->name, job->problem->state->error.text);
    for (const sl_outcome *each = job->algorithm->outcomes; each && each->name; each++)
        if (sl_same(each->name, "solver_iterations"))
            return fmax(sl_get_outcome(job->problem, each->name), 0);
    return 0;
}

// Returns the larger relative change, of the iterations or of the operations.
static double change_in_work(example c, uint64_t salt) {
    sl_job job;
    assert_true(declare_job(&job, c.algorithm, c.variant, c.size, c.setting));
    prepare_job(&job);
    double iterations = iterations_of(&job), flops = job.problem->flops;
    sl_problem_draw(job.problem, &job.subject, salt, NULL);
    sl_problem_change(job.problem);
    assert_true(sl_problem_is_drawn(job.problem));
    sl_job_show(&job);
    if (passes_check(&job))
        fail_msg("%s %s: the last answer passes on other data", c.algorithm, c.size);
    sl_problem_restore(job.problem);
    double more_iterations = iterations_of(&job) - iterations;
    double more_flops = job.problem->flops - flops;
    sl_problem_change(job.problem);
    return fmax(fabs(more_iterations) / fmax(iterations, 1), fabs(more_flops) / fmax(flops, 1));
}

static void expect_changes_within(const example *examples, size_t count, double allowed) {
    for (const example *c = examples; c < examples + count; c++)
        for (uint64_t salt = 1; salt <= 4; salt++) {
            double change = change_in_work(*c, salt);
            if (!(change <= allowed))
                fail_msg("%s %s: the work changes by %g", c->algorithm, c->size, change);
        }
}

TEST(a_kept_answer_is_wrong_and_the_work_is_the_same) {
    static const example examples[] = {
        {"matadd", "serial/naive", "9"},
        {"matvec", "serial/naive", "9"},
        {"matmul", "serial/naive", "9"},
        {"saxpy", "serial/naive", "9"},
        {"spmv", "serial/naive", "99"},
        {"sumsq", "serial/naive", "99"},
        {"scan", "serial/naive", "99"},
        {"sort", "serial/naive", "99"},
        {"fft", "serial/naive", "64"},
        {"grey", "serial/naive", "9"},
        {"median", "serial/naive", "9"},
        {"histogram", "serial/naive", "99"},
        {"histogram", "serial/naive", "99", "values=flat"},
        {"pipeline", "serial/naive", "99"},
        {"memory", "serial/naive", "99", "reads=1001"},
        {"pi", "serial/naive", "1000000"},
        {"heat", "serial/naive", "64", "steps=20000"},
        {"distance", "serial/rings", "32"},
        {"distance", "serial/rings", "33x20", "specks=0.01"},
        {"bicgstab", "serial/naive", "1"},
        {"bicgstab", "serial/naive", "100"},
        {"bicgstab", "openmp/tuned", "900", "storage=csr"},
        {"register", "serial/naive", "41"},
        {"register", "openmp/tuned", "128x131", "pyramid=true"},
    };
    expect_changes_within(examples, SL_LENGTH(examples), 0);
}

TEST(where_rounding_decides_the_work_it_changes_little) {
    expect_changes_within(&(example){"mandelbrot", "openmp/tuned", "128"}, 1, 0.01);
    expect_changes_within(&(example){"heat", "serial/naive", "40", "scheme=implicit"}, 1, 0.01);
    expect_changes_within(&(example){"register", "openmp/tuned", "131", "pyramid=true"}, 1, 0.25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_answer_is_wrong_and_the_work_is_the_same),
        cmocka_unit_test(where_rounding_decides_the_work_it_changes_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
