// Fuzzes the Matrix Market parser: any bytes give either a refusal or a matrix that keeps sl_matrix's
// promises.
#include "fuzz/fuzz.h"

#include "formats/market.h"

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
