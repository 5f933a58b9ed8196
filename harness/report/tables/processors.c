// The CPU against the GPU: each one's peaks, in theory and as measured in the run.
#include "report/tables/table.h"

#include "base/memory.h"

#include <stddef.h>
#include <string.h>

#define AT(field) offsetof(sl_ceilings, field)
static const struct {
    const char *name, *unit; // a count has no unit
    size_t at, theory_at;    // a measured figure is also shown as a share of the second
    bool begins_group;
} LINES[] = {
    {"cores", NULL, AT(cores), .begins_group = true},
    {"clock", "GHz", AT(clock_ghz)},
    {"f32 operations per core and cycle", NULL, AT(f32_per_cycle), .begins_group = true},
    {"f32, theoretical", "GFLOP/s", AT(f32_theoretical_gflops)},
    {"f32, measured", "GFLOP/s", AT(f32_gflops), AT(f32_theoretical_gflops)},
    {"f64 operations per core and cycle", NULL, AT(f64_per_cycle), .begins_group = true},
    {"f64, theoretical", "GFLOP/s", AT(f64_theoretical_gflops)},
    {"f64, measured", "GFLOP/s", AT(f64_gflops), AT(f64_theoretical_gflops)},
    {"memory, theoretical", "GB/s", AT(memory_theoretical_gbps), .begins_group = true},
    {"memory, measured", "GB/s", AT(memory_gbps), AT(memory_theoretical_gbps)},
};

static double value_at(const sl_ceilings *ceilings, size_t offset) {
    double value = NAN;
    if (ceilings)
        memcpy(&value, (const char *)ceilings + offset, sizeof value);
    return value;
}

// Of the ceilings that the run's rows go against, those with the highest theoretical peak. Only a CPU's have
// threads.
static const sl_ceilings *strongest(const sl_plan *plan, bool of_cpu) {
    const sl_ceilings *best = NULL;
    SL_FOR_EACH (each, plan->ceilings)
        if ((each->threads > 0) == of_cpu &&
            each->f32_theoretical_gflops > (best ? best->f32_theoretical_gflops : 0))
            best = each;
    return best;
}

static const char *show_value(sl_pool *pool, double value, const char *unit) {
    if (isnan(value))
        return NULL;
    return unit ? sl_pool_format(pool, "%s %s", sl_show_digits(value, 3).text, unit)
                : sl_pool_format(pool, "%g", value);
}

static void put_value(sl_table *table, const sl_ceilings *ceilings, size_t line) {
    double value = value_at(ceilings, LINES[line].at);
    double share = LINES[line].theory_at ? value / value_at(ceilings, LINES[line].theory_at) : NAN;
    sl_cell *cell = sl_put_text(table, show_value(table->pool, value, LINES[line].unit));
    if (!isnan(share))
        sl_add_aside(table, cell, sl_show_share(share).text);
    if (share > 1.2 && !(ceilings->threads > 0))
        sl_add_footnote(table, cell, "on the tensor cores, which the theoretical peak leaves out");
}

void sl_add_processor_table(const sl_view *view, sl_tables *tables) {
    const sl_ceilings *cpu = strongest(view->plan, true), *gpu = strongest(view->plan, false);
    if (view->runs.count > 1 || (!cpu && !gpu))
        return;
    sl_table *table = sl_table_new(view, tables, "processors",
                                   cpu && gpu ? "the CPU against the GPU" : "the processor's peaks",
                                   SL_STRINGS("figure"), SL_STRINGS("CPU", "GPU", "GPU / CPU"));
    SL_LEGEND(
        table,
        "A theoretical peak is cores × clock × operations. In brackets: the share of it that was measured.");
    if (cpu && cpu->threads < view->plan->machine.usable_cores)
        SL_REMARK(table, "This run used only one of the CPU's cores.");
    for (size_t line = 0; line < SL_LENGTH(LINES); line++) {
        double of_cpu = value_at(cpu, LINES[line].at), of_gpu = value_at(gpu, LINES[line].at);
        if (isnan(of_cpu) && isnan(of_gpu))
            continue;
        sl_table_add_line(table, LINES[line].begins_group);
        sl_put_text(table, LINES[line].name);
        put_value(table, cpu, line);
        put_value(table, gpu, line);
        sl_put_text(table, sl_show_ratio(sl_exactly(of_gpu / of_cpu)).text);
    }
    sl_table_drop_blank_columns(table);
}
