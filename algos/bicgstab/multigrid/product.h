// The product of two sparse matrices, row by row: one pass counts each row's entries, and one adds them up.
// A worker finds a column's place in its row through a hash table of its own.
#ifndef BICGSTAB_PRODUCT_H
#define BICGSTAB_PRODUCT_H

#include "../steps/steps.h"

// A slot is taken only while it names the row at hand, so no table is cleared between rows.
typedef struct {
    int32_t row, column, place;
} table_slot;

typedef struct {
    table_slot *slots;
    int bits;     // a table has 2^bits slots,
    int32_t room; // of which a row may take this many
    int64_t workers;
} hash_tables;

STEP_CODE void clear_slot(int64_t index, table_slot *slots) {
    slots[index].row = -1;
}

// In scratch memory, for as many workers as it has room for.
static inline hash_tables make_tables(machine *on, int64_t rows, int64_t longest_row) {
    hash_tables tables = {NULL, 5};
    while (tables.bits < 31 && (int64_t)1 << tables.bits < sl_max(longest_row * 4 / 3 + 1, 4L * WORKERS_RUN))
        tables.bits++;
    tables.room = 3 << (tables.bits - 2);
    int64_t fitting = (int64_t)((on->top - on->bottom) / sizeof(table_slot)) >> tables.bits;
    tables.workers = sl_max(sl_min(fitting, sl_min(most_workers(on), sl_divide_up(rows, WORKERS_RUN))), 1);
    tables.slots = SCRATCH(on, table_slot, tables.workers << tables.bits);
    FOR_EACH(on, tables.workers << tables.bits, clear_slot, tables.slots);
    return tables;
}

// The slot that has the column, or else the free one where it belongs.
STEP_CODE table_slot *slot_for(table_slot *table, int bits, int32_t row, int32_t column) {
    uint32_t index = (uint32_t)column * 0x9e3779b1u >> (32 - bits);
    while (table[index].row == row && table[index].column != column)
        index = (index + 1) & (UINT32_MAX >> (32 - bits));
    return &table[index];
}

// Returns the row's count of entries, or stops as soon as that is more than the table has room for.
STEP_CODE int32_t multiply_row(int32_t row, sparse_matrix a, sparse_matrix b, sparse_matrix c,
                               hash_tables tables, int64_t worker, bool adds) {
    table_slot *table = tables.slots + (worker << tables.bits);
    int64_t first = adds ? c.offsets[row] : 0;
    int32_t count = 0;
    for (int64_t at = a.offsets[row], end = a.offsets[row + 1]; at < end; at++) {
        double factor = a.values[at];
        int64_t in_b = b.offsets[a.columns[at]], end_in_b = b.offsets[a.columns[at] + 1];
        for (; in_b < end_in_b; in_b++) {
            table_slot wanted = {row, b.columns[in_b], count};
            table_slot *slot = slot_for(table, tables.bits, row, wanted.column);
            if (slot->row == row) {
                if (adds)
                    c.values[first + slot->place] += factor * b.values[in_b];
                continue;
            }
            *slot = wanted;
            if (adds) {
                c.columns[first + count] = wanted.column;
                c.values[first + count] = factor * b.values[in_b];
            }
            if (++count > tables.room)
                return count;
        }
    }
    return count;
}

// Workers take runs of rows in turn.
STEP_CODE int64_t next_row(int64_t row, hash_tables tables) {
    return (row + 1) % WORKERS_RUN ? row + 1 : row + 1 + (tables.workers - 1) * WORKERS_RUN;
}

STEP_CODE void count_rows(int64_t worker, sparse_matrix a, sparse_matrix b, sparse_matrix c,
                          hash_tables tables, int64_t *longest) {
    int64_t most = 0;
    for (int64_t row = worker * WORKERS_RUN; row < a.rows && most <= tables.room;
         row = next_row(row, tables)) {
        c.offsets[row] = multiply_row((int32_t)row, a, b, c, tables, worker, false);
        most = sl_max(most, c.offsets[row]);
    }
    raise_atomically(longest, most);
}

STEP_CODE void add_up_rows(int64_t worker, sparse_matrix a, sparse_matrix b, sparse_matrix c,
                           hash_tables tables) {
    for (int64_t row = worker * WORKERS_RUN; row < a.rows; row = next_row(row, tables))
        multiply_row((int32_t)row, a, b, c, tables, worker, true);
}

// Counts with tables for an average row's terms, and again with larger ones while a row outgrows them.
// Returns the longest row's count.
static inline int64_t count_entries(machine *on, sparse_matrix a, sparse_matrix b, sparse_matrix c) {
    size_t top = on->top;
    int64_t guess = sl_min(sl_divide_up(a.entries, a.rows) * sl_divide_up(b.entries, b.rows), b.width);
    for (;;) {
        int64_t *found = new_counters(on, 1);
        hash_tables tables = make_tables(on, a.rows, guess);
        FOR_EACH(on, tables.workers, count_rows, a, b, c, tables, found);
        int64_t longest = fetch(on, found);
        on->top = top;
        if (longest <= tables.room)
            return longest;
        guess = sl_min(4 * longest, b.width);
    }
}

// A B, in memory that is kept or in scratch.
static inline sparse_matrix multiply_matrices(machine *on, sparse_matrix a, sparse_matrix b, bool keeps) {
    sparse_matrix c = {TAKE(on, int64_t, a.rows + 1, keeps), NULL, NULL, a.rows, b.width};
    int64_t longest = count_entries(on, a, b, c);
    c.entries = total_of_offsets(on, c.offsets, c.rows);
    c.columns = TAKE(on, int32_t, c.entries, keeps);
    c.values = TAKE(on, double, c.entries, keeps);
    size_t top = on->top;
    hash_tables tables = make_tables(on, a.rows, longest);
    FOR_EACH(on, tables.workers, add_up_rows, a, b, c, tables);
    on->top = top;
    return c;
}

#endif
