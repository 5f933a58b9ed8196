// bicgstab's ILU(0) and multigrid do what their theory says, on every back end, and name what defeats them.
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

// A square matrix that is written entry by entry. Repeated entries add up.
typedef struct {
    char *text;
    int rows, count;
} draft;

static void put(draft *self, int row, int column, double value) {
    sl_append(&self->text, "%d %d %.17g\n", row + 1, column + 1, value);
    self->count++;
}

static void join(draft *self, int a, int b, double conductance) {
    put(self, a, a, conductance);
    put(self, b, b, conductance);
    put(self, a, b, -conductance);
    put(self, b, a, -conductance);
}

static void save(draft *self, const char *path) {
    write_text(path, keep_text(sl_format("%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n%s",
                                         self->rows, self->rows, self->count, keep_text(self->text))));
}

static void write_band(const char *path, int rows, double below, double diagonal, double above) {
    draft a = {NULL, rows};
    for (int row = 0; row < rows; row++) {
        put(&a, row, row, diagonal);
        if (row > 0) {
            put(&a, row, row - 1, below);
            put(&a, row - 1, row, above);
        }
    }
    save(&a, path);
}

// Diffusion with a wind from the left. The rows' scales span that many decades, and then differ in sign too.
static void write_grid(const char *path, int side, double wind, double decades) {
    draft a = {NULL, side * side};
    for (int row = 0; row < a.rows; row++) {
        double scale =
            pow(10, decades * sl_random(1, 100, (uint64_t)row)) * (decades > 0 && row % 3 ? -1 : 1);
        put(&a, row, row, scale * (4 + wind));
        const int neighbours[] = {row % side ? row - 1 : -1, (row + 1) % side ? row + 1 : -1, row - side,
                                  row + side};
        for (int i = 0; i < 4; i++)
            if (neighbours[i] >= 0 && neighbours[i] < a.rows)
                put(&a, row, neighbours[i], scale * (i == 0 ? -1 - wind : -1));
    }
    save(&a, path);
}

// A chain with some further links of each row: to rows at random, or with none of those, to the first row.
static void write_network(const char *path, int rows, int random_links) {
    draft a = {NULL, rows};
    put(&a, rows - 1, rows - 1, 1);
    for (int row = 1; row < rows; row++) {
        join(&a, row, row - 1, 1);
        for (int i = 0; i < random_links; i++)
            join(&a, row, (int)(row * sl_random(1, 100 + (uint32_t)i, (uint64_t)row)), 1);
        if (!random_links)
            join(&a, row, 0, 1e-3);
    }
    save(&a, path);
}

// The rows of the variants that ran, among these.
static const cJSON *solve(const char *variants, const char *preconditioner, const char *cases, int status) {
    write_text("s.json",
               keep_text(sl_format("{\"algorithm\": \"bicgstab\", \"rounds\": 1, \"iterations\": 1,"
                                   "\"warmup\": 0, \"threads\": %d, \"ranks\": 2,"
                                   "\"params\": {\"preconditioner\": \"%s\"}, \"cases\": [%s]}",
                                   sl_starts_with(variants, "mpi") ? 1 : 3, preconditioner, cases)));
    expect_status(SPEEDLAB("run", "s.json", "--only", variants, "--no-report", "--out", "out"), status);
    cJSON *ran = keep_json(cJSON_CreateArray());
    SL_EACH (row, read_csv("out/results.csv"))
        if (!sl_same(sl_text(row, "status"), "skipped"))
            cJSON_AddItemToArray(ran, sl_json_copy(row));
    assert_true(cJSON_GetArraySize(ran) > 0);
    return ran;
}

static void expect_iterations(const cJSON *rows, int least, int most) {
    SL_EACH (row, rows) {
        double iterations = cell_number(row, "solver_iterations");
        if (!(iterations >= least && iterations <= most))
            fail_msg("%g iterations, not %d to %d, in %s", iterations, least, most,
                     keep_text(sl_json_line(row)));
        assert_true(cell_number(row, "residual") <= 1e-8);
        assert_true(cell_number(row, "preconditioner_s") > 0);
    }
}

static void expect_multigrid_to_converge(const char *variants) {
    write_grid("scaled.mtx", 50, 0, 6);
    write_grid("windy.mtx", 50, 100, 0);
    write_network("hub.mtx", 3000, 0);
    write_network("random.mtx", 3000, 2);
    const cJSON *rows =
        solve(variants, "amg",
              "{\"sizes\": [1000, 12001], \"params\": {\"system\": [\"poisson2d\", \"poisson3d\","
              "\"anisotropic\", \"jumping\"]}}, {\"sizes\": 3000, \"params\": {\"storage\": \"csr\"}},"
              "{\"inputs\": [\"scaled.mtx\", \"windy.mtx\", \"hub.mtx\", \"random.mtx\"]}",
              0);
    expect_iterations(rows, 2, 12);
    SL_EACH (row, rows) {
        assert_in_range(cell_number(row, "levels"), 2, 9);
        assert_true(cell_number(row, "operator_complexity") > 1 &&
                    cell_number(row, "operator_complexity") < 2.5);
        assert_true(cell_number(row, "hierarchy_memory") > 0.5 && cell_number(row, "hierarchy_memory") <= 4);
    }
}

// Rings without a ground: each has a constant in its null space, and ends as one row of rounding errors.
static void expect_multigrid_to_solve_a_singular_system(const char *variants) {
    for (int length = 5; length <= 500; length *= 100) {
        draft a = {NULL, 1000};
        char *b = sl_format("%%%%MatrixMarket matrix array real general\n%d 1\n", a.rows);
        for (int row = 0; row < a.rows; row++) {
            join(&a, row, (row + 1) % length ? row + 1 : row + 1 - length, 0.1 * (1 + row % 7));
            sl_append(&b, "%d\n", (row % length == 0) - (row % length == 3));
        }
        save(&a, sl_word_of("a%d.mtx", length).text);
        write_text(sl_word_of("b%d.mtx", length).text, keep_text(b));
    }
    expect_iterations(
        solve(variants, "amg", "{\"inputs\": [[\"a5.mtx\", \"b5.mtx\"], [\"a500.mtx\", \"b500.mtx\"]]}", 0),
        1, 12);
}

// Elimination fills nothing into a band or a full matrix, so there ILU(0) is the whole of LU.
static void expect_ilu_to_be_exact_without_fill(const char *variants) {
    write_band("band.mtx", 300, -1, 3, -1.5);
    draft full = {NULL, 40};
    for (int i = 0; i < 40 * 40; i++)
        put(&full, i / 40, i % 40, sl_random(1, 100, (uint64_t)i) + (i % 41 == 0 ? 3 : 0));
    save(&full, "full.mtx");
    expect_iterations(solve(variants, "ilu0", "{\"inputs\": [\"band.mtx\", \"full.mtx\"]}", 0), 1, 1);
}

// A few iterations leave no time for rounding to tell, so threads that break the rows' order would show.
static void expect_ilu_to_agree_with_one_core(const char *variants) {
    draft a = {NULL, 12000}; // whose links run one way, so that L and U have unlike patterns
    for (int row = 0; row < a.rows; row++) {
        put(&a, row, row, 2.2);
        for (uint32_t i = 0; i < 2; i++)
            put(&a, row, (int)(a.rows * sl_random(1, 100 + i, (uint64_t)row)), -1);
    }
    save(&a, "random.mtx");
    const char *cases = "{\"sizes\": 50001, \"params\": {\"storage\": \"csr\", \"tolerance\": 1e-3}},"
                        "{\"sizes\": 27001, \"params\": {\"system\": \"poisson3d\", \"tolerance\": 1e-3}},"
                        "{\"inputs\": \"random.mtx\", \"params\": {\"tolerance\": 1e-3}}";
    const cJSON *rows = solve(keep_text(sl_format("serial,%s", variants)), "ilu0", cases, 0);
    SL_EACH (row, rows) {
        const cJSON *alone = ROW(rows, "backend", "serial", "size", sl_text(row, "size"));
        assert_string_equal(sl_text(row, "solver_iterations"), sl_text(alone, "solver_iterations"));
        expect_within(cell_number(row, "residual") / cell_number(alone, "residual"), 1, 1e-4);
    }
}

static void expect_reasons(const cJSON *rows, const char *cause, const char *remedy) {
    SL_EACH (row, rows) {
        assert_string_equal(sl_text(row, "status"), "failed");
        expect_contains(sl_text(row, "reason"), cause);
        expect_contains(sl_text(row, "reason"), remedy);
    }
}

static void expect_failures_to_be_named(const char *variants) {
    write_band("ones.mtx", 200, 1, 1, 1);
    write_band("diagonal.mtx", 200, 0, 2, 0);
    write_band("indefinite.mtx", 200, -1, 0.5, -1);
    expect_reasons(solve(variants, "ilu0", "{\"inputs\": \"ones.mtx\"}", 1), "zero pivot in row 2,",
                   "preconditioner=jacobi");
    expect_reasons(
        solve(variants, "amg", "{\"inputs\": [\"ones.mtx\", \"diagonal.mtx\", \"indefinite.mtx\"]}", 1),
        "multigrid cannot coarsen", "preconditioner=ilu0");
    expect_reasons(solve(variants, "amg",
                         "{\"sizes\": 900, \"params\": {\"system\": \"jumping\", \"tolerance\": 1e-15}}", 1),
                   "multigrid has not halved", "preconditioner=ilu0");
}

static void try_backend(const char *backend) {
    need_backend(backend);
    expect_multigrid_to_converge(backend);
    expect_multigrid_to_solve_a_singular_system(backend);
    expect_ilu_to_be_exact_without_fill(backend);
    expect_ilu_to_agree_with_one_core(backend);
    expect_failures_to_be_named(backend);
}

TEST(the_cpus_preconditioners_work_or_say_why_not) {
    try_backend("openmp");
}

TEST(the_gpus_preconditioners_work_or_say_why_not) {
    try_backend("cuda");
}

TEST(hypre_solves_on_several_ranks) {
    need_backend("mpi");
    if (sl_exists(keep_text(sl_own_path("lib/speedlab/algos/bicgstab/missing/mpi_hypre"))))
        skip();
    expect_iterations(
        solve("mpi/hypre", "amg", "{\"sizes\": [1, 2000], \"params\": {\"system\": \"jumping\"}}", 0), 1, 12);
}

static void expect_refusal(outcome result, const char *cause, const char *remedy) {
    expect_status(result, 2);
    expect_contains(result.err, cause);
    expect_contains(result.err, remedy);
}

TEST(a_system_that_cannot_suit_is_refused_with_the_remedy) {
    expect_refusal(SPEEDLAB("run", "bicgstab", "--only", "serial", "--set", "preconditioner=amg"),
                   "this one is dense", "preconditioner=jacobi");
    draft full = {NULL, 70}, hollow = {NULL, 2};
    for (int i = 0; i < 70 * 70; i++)
        put(&full, i / 70, i % 70, i % 71 ? -1 : 99);
    save(&full, "full.mtx");
    expect_refusal(SPEEDLAB("apply", "bicgstab", "full.mtx", "--set", "preconditioner=amg"),
                   "full.mtx is dense", "preconditioner=jacobi");
    put(&hollow, 0, 1, 1);
    put(&hollow, 1, 0, 1);
    save(&hollow, "hollow.mtx");
    expect_refusal(SPEEDLAB("apply", "bicgstab", "hollow.mtx", "--set", "preconditioner=ilu0"), "zero pivot",
                   "preconditioner=none");
    expect_refusal(SPEEDLAB("apply", "bicgstab", "full.mtx", "--set", "system=poisson2d"),
                   "system is for generated matrices", "leave it out");
}

TEST(a_generated_system_is_the_same_in_either_storage) {
    const char *solutions[2];
    for (int dense = 0; dense < 2; dense++) {
        expect_status(SPEEDLAB("apply", "bicgstab", "--only", "serial", "--set", "size=95", "--set",
                               "system=jumping", "--set", dense ? "storage=dense" : "storage=csr", "--set",
                               "tolerance=1e-11", "-o", "x.mtx"),
                      0);
        solutions[dense] = strstr(read_text("x.mtx"), "95 1\n") + strlen("95 1\n");
    }
    char *sparse = (char *)solutions[0], *dense = (char *)solutions[1];
    for (int row = 0; row < 95; row++) {
        double value = strtod(sparse, &sparse);
        assert_true(value != 0 && fabs(strtod(dense, &dense) - value) < 1e-8);
    }
}

TEST(a_variant_that_only_scales_does_not_pass_for_multigrid) {
    write_text("serial_mine.c",
               "#include \"loops.h\"\n"
               "SL_VARIANT(.workspace = bicgstab_textbook_workspace, .run = solve_with_loops);\n");
    write_text("s.json",
               "{\"algorithm\": \"bicgstab\", \"sources\": \"*.c\", \"backends\": \"serial/mine\","
               "\"sizes\": 100, \"params\": {\"system\": \"poisson2d\", \"preconditioner\": [\"jacobi\", "
               "\"amg\"]}, \"iterations\": 1}");
    expect_status(SPEEDLAB("run", "s.json", "--no-report", "--out", "out"), 1);
    const cJSON *rows = read_csv("out/results.csv");
    assert_non_null(ROW(rows, "preconditioner", "jacobi", "status", "ok"));
    expect_contains(sl_text(ROW(rows, "preconditioner", "amg", "status", "wrong"), "reason"), "must build");
}

TEST(the_report_shows_that_only_multigrids_iterations_stay_level) {
    expect_status(SPEEDLAB("run", "bicgstab", "--only", "serial", "--set", "sizes=400,6400", "--set",
                           "system=poisson2d", "--set", "preconditioner=jacobi,ilu0,amg", "--set",
                           "iterations=1", "--out", "out"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    for (const char *const *method = WORDS("jacobi", "ilu0", "amg"); *method; method++) {
        double growth =
            cell_number(ROW(rows, "preconditioner", *method, "size", "6400"), "solver_iterations") /
            cell_number(ROW(rows, "preconditioner", *method, "size", "400"), "solver_iterations");
        assert_true(sl_same(*method, "amg") ? growth < 1.5 : growth > 2.5);
        expect_contains(read_text("out/charts/solver-iterations.csv"), *method);
        expect_contains(read_text("out/charts/solver-time.csv"), *method);
    }
    expect_contains(read_text("out/charts/solver-time.gp"), "style[3] = [3, 6, 4]"); // a colour for each
}

int main(void) {
    // Idle threads that spin make this crawl where other tests share the cores.
    setenv("OMP_WAIT_POLICY", "passive", 1);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_cpus_preconditioners_work_or_say_why_not),
        IN_SCRATCH(the_gpus_preconditioners_work_or_say_why_not),
        IN_SCRATCH(hypre_solves_on_several_ranks),
        IN_SCRATCH(a_system_that_cannot_suit_is_refused_with_the_remedy),
        IN_SCRATCH(a_generated_system_is_the_same_in_either_storage),
        IN_SCRATCH(a_variant_that_only_scales_does_not_pass_for_multigrid),
        IN_SCRATCH(the_report_shows_that_only_multigrids_iterations_stay_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
