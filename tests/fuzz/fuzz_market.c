// Fuzzes the Matrix Market parser: any bytes give either a refusal or a matrix that keeps sl_matrix's
// promises.
#include "fuzz/fuzz.h"

#include "formats/market.h"

static void insist_on_order(const sl_matrix *matrix) {
    int64_t last = -1;
    for (const sl_matrix_entry *entry = matrix->entries; entry < matrix->entries + matrix->count; entry++) {
        int64_t place = entry->row * matrix->columns + entry->column;
        insist(entry->row >= 0 && entry->row < matrix->rows);
        insist(entry->column >= 0 && entry->column < matrix->columns);
        insist(place > last && isfinite(entry->value));
        last = place;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    FILE *file = sl_must(fmemopen((void *)bytes, length, "r"));
    sl_matrix matrix;
    sl_error error;
    if (sl_market_parse(file, &matrix, &error))
        insist_on_order(&matrix);
    else
        insist(error.status == SL_EXIT_BAD_INPUT && *error.text);
    free(matrix.entries);
    fclose(file);
    return 0;
}
