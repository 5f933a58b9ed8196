// The tables of a profile: each kernel's share, the counters, and what a round trip to a device overlaps.
#include "report/tables/table.h"

#include "base/memory.h"
#include "diagnosis/diagnosis.h"

enum { MOST_KERNELS = 20 }; // of one case

#define GPU_COLUMNS                                                                                          \
    SL_STRINGS("memory_read_bytes", "memory_written_bytes", "l1_hit_rate", "l2_hit_rate",                    \
               "sectors_per_load", "coalescing", "bank_conflicts", "divergence", "atomics",                  \
               "achieved_occupancy")
#define CPU_COLUMNS                                                                                          \
    SL_STRINGS("cycles", "instructions", "ipc", "cache_misses", "branch_misses", "page_faults",              \
               "context_switches")
#define SHARES "l1_hit_rate,l2_hit_rate,coalescing,divergence,achieved_occupancy"

static void put_number(sl_table *table, double number, const char *unit) {
    double steps = sl_same(unit, "%") ? 1000 : 100; // of 1, that are shown
    if (!unit || sl_same(unit, "%"))
        number = number >= 100 ? round(number) : round(steps * number) / steps;
    if (isfinite(number))
        sl_put_figure(table, unit ? sl_figure_of(sl_exactly(number), unit)
                                  : (sl_figure){sl_exactly(number), NULL, -15});
    else
        sl_put_text(table, NULL);
}

static sl_strings labels_of(sl_pool *pool, sl_strings names) {
    sl_strings labels = {0};
    SL_FOR_STRING (name, names)
        sl_strings_add(pool, &labels, sl_column_named(sl_profile_columns(), name)->label);
    return labels;
}

static void put_figures(sl_table *table, sl_values figures, sl_strings names) {
    SL_FOR_STRING (name, names)
        put_number(table, sl_values_number(figures, name),
                   sl_in_list(name, SHARES) ? "%" : sl_column_named(sl_profile_columns(), name)->unit);
}

static void begin_line(sl_table *table, const sl_view_row *row, bool is_first) {
    sl_table_add_line(table, is_first);
    sl_put_text(table, is_first ? sl_profiled_label(row) : NULL);
}

static void finish(sl_table *table, sl_tables *tables) {
    table->printed = true;
    sl_table_drop_blank_columns(table);
    tables->count -= table->lines.count == 0;
}

static int longest_first(const void *left, const void *right) {
    const sl_kernel *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static sl_kernels by_time(sl_pool *pool, const sl_profile *profile) {
    sl_kernels sorted = {0};
    SL_FOR_EACH (kernel, profile->kernels)
        *SL_ADD(pool, &sorted) = *kernel;
    if (sorted.at)
        qsort(sorted.at, sorted.count, sizeof *sorted.at, longest_first);
    return sorted;
}

static void add_kernel_lines(sl_table *table, const sl_view_row *row) {
    sl_kernels kernels = by_time(table->pool, sl_profile_of(row));
    double on_device = 0;
    SL_FOR_EACH (kernel, kernels)
        on_device += sl_is_on_device(kernel->kind) ? kernel->seconds : 0;
    if (kernels.count > MOST_KERNELS) {
        SL_HINT(table, "Each case lists its %d longest; cases.jsonl has them all.", MOST_KERNELS);
        kernels.count = MOST_KERNELS;
    }
    SL_FOR_EACH (kernel, kernels) {
        double whole =
            sl_is_on_device(kernel->kind) ? on_device : kernel->lanes * sl_profile_of(row)->seconds;
        begin_line(table, row, kernel == kernels.at);
        sl_put_text(table, sl_short_kernel_name(table->pool, sl_profile_of(row)->kernels, kernel));
        put_number(table, kernel->seconds / whole, "%");
        put_number(table, kernel->seconds, "s");
        put_number(table, kernel->count, NULL);
        put_number(table, round(kernel->blocks / kernel->count), NULL);
        put_number(table, kernel->threads, NULL);
        put_number(table, kernel->registers, NULL);
        sl_put_text(table, sl_diagnose_kernel(table->pool, kernel, NULL).cause);
    }
}

static void add_kernels(const sl_view *view, sl_rows rows, sl_tables *tables) {
    sl_table *table =
        sl_table_new(view, tables, "kernels", "each kernel's share", SL_STRINGS("case", "kernel"),
                     SL_STRINGS("share", "time", "calls", "blocks", "threads", "registers", "fault"));
    SL_LEGEND(
        table,
        "Times are from one traced call or run, and add up over its streams, threads and ranks. A share is "
        "of all the work on the device or, on the CPU, of the time of the threads that take part.");
    SL_FOR_VALUE (row, rows)
        add_kernel_lines(table, row);
    finish(table, tables);
}

static void add_gpu_counters(const sl_view *view, sl_rows rows, sl_tables *tables) {
    sl_table *table = sl_table_new(view, tables, "gpu-counters", "the GPU's counters",
                                   SL_STRINGS("case", "kernel"), labels_of(view->pool, GPU_COLUMNS));
    SL_LEGEND(table, "Counts are for all of a kernel's launches in one call or run.");
    SL_FOR_VALUE (row, rows) {
        size_t lines = 0;
        SL_FOR_EACH (kernel, by_time(view->pool, sl_profile_of(row))) {
            if (!kernel->counters.count || lines == MOST_KERNELS)
                continue;
            begin_line(table, row, lines++ == 0);
            sl_put_text(table, sl_short_kernel_name(table->pool, sl_profile_of(row)->kernels, kernel));
            put_figures(table, sl_gpu_figures(view->pool, kernel->counters), GPU_COLUMNS);
        }
    }
    finish(table, tables);
}

static void add_cpu_counters(const sl_view *view, sl_rows rows, sl_tables *tables) {
    sl_table *table = sl_table_new(view, tables, "cpu-counters", "the CPU's counters", SL_STRINGS("case"),
                                   labels_of(view->pool, CPU_COLUMNS));
    SL_LEGEND(table, "Counts are for one call or run, over all its threads and ranks.");
    SL_FOR_VALUE (row, rows)
        if (sl_profile_of(row)->counters.count) {
            sl_table_add_line(table, false);
            sl_put_text(table, sl_profiled_label(row));
            put_figures(table, sl_profile_figures(view->pool, sl_profile_of(row)), CPU_COLUMNS);
        }
    finish(table, tables);
}

static void add_overlap(const sl_view *view, sl_rows rows, sl_tables *tables) {
    sl_table *table = sl_table_new(view, tables, "overlap", "copies and kernels", SL_STRINGS("case"),
                                   SL_STRINGS("timeline", "uploads", "kernels", "downloads", "CPU",
                                              "overlapped", "idle", "concurrency"));
    SL_LEGEND(table, "Each share is of one traced round trip or run, and those that overlap add up to more "
                     "than the whole.");
    SL_FOR_VALUE (row, rows) {
        if (!sl_uses_device(row))
            continue;
        sl_overlap overlap = sl_overlap_in(sl_profile_of(row)->timeline);
        sl_table_add_line(table, false);
        sl_put_text(table, sl_profiled_label(row));
        put_number(table, overlap.seconds, "s");
        for (sl_engine engine = 0; engine < SL_ENGINES; engine++)
            put_number(table, overlap.busy[engine] > 0 ? overlap.busy[engine] / overlap.seconds : NAN, "%");
        put_number(table, overlap.several / overlap.seconds, "%");
        put_number(table, 1 - overlap.any / overlap.seconds, "%");
        sl_put_text(table, sl_show_ways(overlap.ways).text);
    }
    finish(table, tables);
}

void sl_add_profile_tables(const sl_view *view, sl_tables *tables) {
    sl_rows rows = sl_profiled_rows(view);
    add_kernels(view, rows, tables);
    add_gpu_counters(view, rows, tables);
    add_cpu_counters(view, rows, tables);
    add_overlap(view, rows, tables);
}
