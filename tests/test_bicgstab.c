// bicgstab and spmv give answers known by construction, and say why when there is none.
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define GENERAL "%%MatrixMarket matrix coordinate real general\n"
#define ARRAY "%%MatrixMarket matrix array real general\n"

// Rows 4 1 0, -2 5 1 and 0 3 6. Not symmetric, so a transposed matrix gives another answer.
static const char SMALL[] = GENERAL "3 3 7\n3 3 6\n1 1 4\n2 1 -2\n1 2 1\n2 2 5\n3 2 3\n2 3 1\n";

static void expect_vector(const char *path, int length, const double *expected, double allowed) {
    const char *text = read_text(path), *header = keep_text(sl_format("%s%d 1\n", ARRAY, length));
    assert_true(sl_starts_with(text, header));
    char *at = (char *)text + strlen(header);
    for (int i = 0; i < length; i++) {
        double value = strtod(at, &at);
        if (!(fabs(value - expected[i]) <= allowed))
            fail_msg("row %d of %s holds %.17g, not %.17g", i + 1, path, value, expected[i]);
    }
    assert_string_equal(at, "\n");
}

TEST(a_system_from_files_has_its_known_solution) {
    write_text("a.mtx", SMALL);
    write_text("b.mtx", ARRAY "3 1\n2\n-9\n12\n");
    for (const char *const *setting = WORDS("storage=dense", "storage=csr", "preconditioner=none"); *setting;
         setting++) {
        outcome result =
            SPEEDLAB("apply", "bicgstab", "a.mtx", "b.mtx", "-o", "x.mtx", "--set", *setting, "--json");
        expect_status(result, 0);
        expect_vector("x.mtx", 3, (double[]){1, -2, 3}, 1e-7);
        const cJSON *outcomes = keep_json(cJSON_Parse(result.out));
        assert_true(sl_number(outcomes, "residual") <= 1e-8);
        assert_in_range(sl_number(outcomes, "solver_iterations"), 1, 3);
    }
}

TEST(without_a_right_side_the_solution_is_all_ones) {
    write_text("a.mtx", SMALL);
    expect_status(SPEEDLAB("apply", "bicgstab", "a.mtx", "-o", "x.mtx"), 0);
    expect_vector("x.mtx", 3, (double[]){1, 1, 1}, 1e-7);
}

TEST(a_right_side_may_be_a_row_and_tiny_or_huge_or_zero) {
    write_text("a.mtx", SMALL);
    static const double units[] = {1e-250, 1e250, 0};
    for (const double *unit = units; unit < units + SL_LENGTH(units); unit++) {
        write_text("b.mtx", keep_text(sl_format("%s1 3 2\n1 2 %g\n1 3 %g\n", GENERAL, *unit, 6 * *unit)));
        expect_status(SPEEDLAB("apply", "bicgstab", "a.mtx", "b.mtx", "-o", "x.mtx"), 0);
        expect_vector("x.mtx", 3, (double[]){0, 0, *unit}, 1e-7 * *unit);
    }
}

static void expect_no_solution(const char *a, const char *b, int status, const char *cause) {
    write_text("a.mtx", a);
    write_text("b.mtx", b);
    write_text("x.mtx", "earlier");
    outcome result = SPEEDLAB("apply", "bicgstab", "a.mtx", "b.mtx", "-o", "x.mtx");
    expect_status(result, status);
    expect_contains(result.err, cause);
    assert_string_equal(read_text("x.mtx"), "earlier");
}

TEST(a_system_that_is_not_solved_names_the_cause_and_harms_no_file) {
    const char *b = ARRAY "3 1\n1\n2\n3\n";
    expect_no_solution(GENERAL "3 2 1\n1 1 1\n", b, 2, "a.mtx is not square: it is 3 x 2");
    expect_no_solution(GENERAL "3 3 3\n1 1 1\n", b, 2, "a.mtx: line 3: the file is cut off");
    expect_no_solution(SMALL, ARRAY "2 1\n1\n2\n", 2, "b.mtx is 2 x 1");
    expect_no_solution(GENERAL "3 3 3\n1 1 1\n2 2 0\n3 2 1\n", b, 2,
                       "zero diagonal in 2 of 3 rows (the first is row 2)");
    expect_no_solution(GENERAL "500000000 500000000 1\n1 1 1\n", GENERAL "500000000 1 0\n", 2,
                       "zero diagonal");
    expect_no_solution(ARRAY "2 2\n1\n1\n1\n1\n", ARRAY "2 1\n1\n-1\n", 1, "breakdown in iteration 1");
    const char *tiny = ARRAY "1 1\n1e-200\n", *huge = ARRAY "1 1\n1e200\n";
    expect_no_solution(tiny, huge, 1, "out of range");
    expect_no_solution(huge, tiny, 1, "out of range");
}

// The first iteration removes b, the first unit vector, from the residual for good, and leaves under half.
TEST(a_breakdown_after_progress_is_followed_by_a_new_start) {
    write_text("a.mtx", GENERAL "3 3 6\n1 1 1\n2 1 -0.25\n2 2 1\n2 3 1\n3 2 -1\n3 3 1\n");
    write_text("b.mtx", ARRAY "3 1\n1\n0\n0\n");
    for (const char *const *variant = WORDS("serial/naive", "openmp/tuned", "openmp,cuda/tuned"); *variant;
         variant++) {
        expect_status(SPEEDLAB("apply", "bicgstab", "a.mtx", "b.mtx", "-o", "x.mtx", "--only", *variant), 0);
        expect_vector("x.mtx", 3, (double[]){1, 0.125, 0.125}, 1e-7);
    }
}

// Runs every variant of a back end. One whose library is missing is skipped.
static const cJSON *run_cases(const char *backend, const char *cases, int status) {
    write_text("s.json",
               keep_text(sl_format("{\"algorithm\": \"bicgstab\", \"backends\": \"%s\", \"rounds\": 1,"
                                   "\"iterations\": 1, \"warmup\": 0, \"threads\": %d, \"ranks\": 2,"
                                   "\"cases\": [%s]}",
                                   backend, sl_same(backend, "mpi") ? 1 : 2, cases)));
    expect_status(SPEEDLAB("run", "s.json", "--no-report", "--out", "out"), status);
    const cJSON *rows = read_csv("out/results.csv");
    assert_true(COUNT_ROWS(rows, "status", "skipped") < cJSON_GetArraySize(rows));
    return rows;
}

static void expect_failures(const char *backend) {
    // b = A 1 is the first unit vector, which the first half step removes from the residual for good.
    write_text("rho.mtx", GENERAL "3 3 6\n1 1 1\n2 1 -2\n2 2 1\n2 3 1\n3 2 -1\n3 3 1\n");
    // A skew-symmetric matrix turns every vector by a right angle.
    write_text("pivot.mtx", GENERAL "2 2 2\n1 2 1\n2 1 -1\n");
    const cJSON *rows = run_cases(backend,
                                  "{\"inputs\": \"rho.mtx\"},"
                                  "{\"inputs\": \"pivot.mtx\", \"params\": {\"preconditioner\": \"none\"}},"
                                  "{\"sizes\": 50, \"params\": {\"max_iterations\": 2}}",
                                  1);
    SL_EACH (row, rows) {
        if (sl_same(sl_text(row, "status"), "skipped"))
            continue;
        assert_string_equal(sl_text(row, "status"), "failed");
        double size = cell_number(row, "size");
        expect_contains(sl_text(row, "reason"), size == 3   ? "breakdown in iteration 2 (rho = 0"
                                                : size == 2 ? "breakdown in iteration 1 (A p is orthogonal"
                                                            : "no convergence in 2 iterations");
    }
}

// A chain of second differences: a Krylov method gains one link a product, and b = A 1 starts at both ends.
static void write_chain(const char *path, int links) {
    char *text = sl_format("%s%d %d %d\n1 1 2\n", "%%MatrixMarket matrix coordinate integer symmetric\n",
                           links, links, 2 * links - 1);
    for (int row = 2; row <= links; row++)
        sl_append(&text, "%d %d -1\n%d %d 2\n", row, row - 1, row, row);
    write_text(path, keep_text(text));
}

// Between them these take several stretches of the fused iteration, and on a GPU several blocks, rows that
// are kept in part or not at all, and several lanes to a sparse row.
static void expect_convergence(const char *backend) {
    char *full = sl_format("%s150 150\n", ARRAY);
    for (int i = 0; i < 150 * 150; i++)
        sl_append(&full, "%.3f\n", sl_random(1, 100, (uint64_t)i) - 0.5 + (i % 151 == 0 ? 5 : 0));
    write_text("full.mtx", keep_text(full));
    write_chain("chain.mtx", 1500);
    const char *chain = sl_same(backend, "mpi") ? "" : "{\"inputs\": \"chain.mtx\"},";
    const cJSON *rows =
        run_cases(backend,
                  keep_text(sl_format("%s {\"sizes\": 301, \"tile\": [1, 4, 224]},"
                                      "{\"inputs\": \"full.mtx\", \"params\": {\"storage\": \"csr\"}}",
                                      chain)),
                  0);
    SL_EACH (row, rows) {
        if (sl_same(sl_text(row, "status"), "skipped"))
            continue;
        double size = cell_number(row, "size"), iterations = cell_number(row, "solver_iterations");
        assert_true(cell_number(row, "residual") <= 1e-8);
        assert_true(iterations > (size == 1500 ? 512 : 10));
        expect_within(cell_number(row, "iteration_s") * iterations / cell_number(row, "compute_s"), 1, 1e-3);
        // The work model counts the iterations that were taken.
        double products =
            1e9 * cell_number(row, "gflops") * cell_number(row, "compute_s") / (2 * size * size);
        assert_true(size == 1500 || (products > 2 * iterations && products < 2.3 * iterations));
    }
}

// The second half step solves this exactly, which leaves rho = 0 and a residual that is all rounding.
static void expect_an_exact_step_to_end_the_search(const char *backend) {
    write_text("a.mtx", GENERAL "2 2 3\n1 1 1\n2 1 7.3\n2 2 3\n");
    write_text("b.mtx", ARRAY "2 1\n1\n0\n");
    run_cases(backend, "{\"inputs\": [[\"a.mtx\", \"b.mtx\"]], \"params\": {\"preconditioner\": \"none\"}}",
              0);
}

static void try_backend(const char *backend) {
    need_backend(backend);
    expect_failures(backend);
    expect_convergence(backend);
    expect_an_exact_step_to_end_the_search(backend);
}

TEST(the_serial_solver_converges_or_says_why_not) {
    try_backend("serial");
}

TEST(the_openmp_solvers_converge_or_say_why_not) {
    try_backend("openmp");
}

TEST(the_mpi_solver_converges_or_says_why_not) {
    try_backend("mpi");
}

TEST(the_cuda_solvers_converge_or_say_why_not) {
    try_backend("cuda");
}

// The recurrence's residual soon falls below any tolerance, while the true one stays at the level of
// rounding.
TEST(a_tolerance_out_of_reach_is_never_reported_as_met) {
    write_chain("a.mtx", 100);
    write_text("b.mtx", GENERAL "100 1 2\n50 1 0.1\n31 1 0.7\n");
    for (const char *const *variant = WORDS("serial/naive", "openmp/tuned"); *variant; variant++) {
        outcome result = SPEEDLAB("apply", "bicgstab", "a.mtx", "b.mtx", "--only", *variant, "--set",
                                  "tolerance=1e-15", "--set", "max_iterations=1000");
        expect_status(result, 1);
        expect_contains(result.err, "no convergence in 1000 iterations");
    }
}

TEST(spmv_multiplies_a_matrix_of_any_shape) {
    write_text("a.mtx", GENERAL "4 2 4\n1 1 2\n1 2 3\n4 2 -1\n3 1 0.5\n");
    write_text("x.mtx", ARRAY "2 1\n10\n100\n");
    for (const char *const *variant = WORDS("serial", "openmp", "openmp,cuda"); *variant; variant++) {
        expect_status(SPEEDLAB("apply", "spmv", "a.mtx", "x.mtx", "-o", "y.mtx", "--only", *variant), 0);
        expect_vector("y.mtx", 4, (double[]){320, 0, 5, -100}, 0);
    }
}

// A band with holes, in which some rows are empty, some have an entry elsewhere, and some are long.
static bool is_in_ragged_band(int row, int column) {
    if (row % 97 == 0)
        return row % 2 && column % 3 == 0;
    if (row >= 301 && row < 559) // runs of 2 to 7 rows with the same columns
        return (column + row / (row / 43 - 5) * 13) % (row < 520 ? 97 : 3) == 0;
    bool in_band = (column == row || column == row + 1 || column == row + 40) && (row + column) % 11;
    return in_band || ((row % 23 == 0 || row > 600) && (column + 7 * row) % (50 + row % 200) == 0);
}

TEST(tuned_spmv_multiplies_a_ragged_band) {
    enum { ROWS = 1101, COLUMNS = 700 };
    static double sums[ROWS];
    sl_strings entries = {0};
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            if (is_in_ragged_band(row, column)) {
                sl_add_text(test_pool(), &entries, "%d %d %d\n", row + 1, column + 1, row % 5 + 1);
                sums[row] += (row % 5 + 1) * column;
            }
    write_text("a.mtx", keep_text(sl_format("%s%d %d %zu\n%s", GENERAL, ROWS, COLUMNS, entries.count,
                                            sl_strings_join(test_pool(), entries, "", ""))));
    sl_strings x = {0};
    for (int column = 0; column < COLUMNS; column++)
        sl_add_text(test_pool(), &x, "%d\n", column);
    write_text("x.mtx",
               keep_text(sl_format("%s%d 1\n%s", ARRAY, COLUMNS, sl_strings_join(test_pool(), x, "", ""))));
    for (const char *const *setting = WORDS("precision=f32", "precision=f64"); *setting; setting++) {
        expect_status(SPEEDLAB("apply", "spmv", "a.mtx", "x.mtx", "-o", "y.mtx", "--only", "openmp/tuned",
                               "--set", *setting),
                      0);
        expect_vector("y.mtx", ROWS, sums, 0);
    }
}

TEST(spmv_refuses_a_pattern_for_a_file) {
    write_text("a.mtx", GENERAL "1 1 1\n1 1 1\n");
    outcome result = SPEEDLAB("apply", "spmv", "a.mtx", "--set", "pattern=random");
    expect_status(result, 2);
    expect_contains(result.err, "pattern is for generated matrices");
}

TEST(spmv_asks_for_f64_where_f32_cannot_hold_the_matrix) {
    write_text("a.mtx", GENERAL "1 1 1\n1 1 1e60\n");
    outcome result = SPEEDLAB("apply", "spmv", "a.mtx");
    expect_status(result, 2);
    expect_contains(result.err, "--set precision=f64");
    expect_status(SPEEDLAB("apply", "spmv", "a.mtx", "--set", "precision=f64"), 0);
}

int main(void) {
    // Idle threads that spin make this crawl where other tests share the cores.
    setenv("OMP_WAIT_POLICY", "passive", 1);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_system_from_files_has_its_known_solution),
        IN_SCRATCH(without_a_right_side_the_solution_is_all_ones),
        IN_SCRATCH(a_right_side_may_be_a_row_and_tiny_or_huge_or_zero),
        IN_SCRATCH(a_breakdown_after_progress_is_followed_by_a_new_start),
        IN_SCRATCH(a_system_that_is_not_solved_names_the_cause_and_harms_no_file),
        IN_SCRATCH(the_serial_solver_converges_or_says_why_not),
        IN_SCRATCH(the_openmp_solvers_converge_or_say_why_not),
        IN_SCRATCH(the_mpi_solver_converges_or_says_why_not),
        IN_SCRATCH(the_cuda_solvers_converge_or_say_why_not),
        IN_SCRATCH(a_tolerance_out_of_reach_is_never_reported_as_met),
        IN_SCRATCH(spmv_multiplies_a_matrix_of_any_shape),
        IN_SCRATCH(tuned_spmv_multiplies_a_ragged_band),
        IN_SCRATCH(spmv_refuses_a_pattern_for_a_file),
        IN_SCRATCH(spmv_asks_for_f64_where_f32_cannot_hold_the_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
