// Fuzzes a .npy file's way to an image, to a matrix, and to a buffer of each type.
#include "fuzz/problem.h"

#include "formats/files.h"
#include "problem/arrays.h"

#include <float.h>

static void read_matrix(void) {
    sl_problem *problem = new_problem();
    sl_matrix matrix;
    if (sl_matrix_read_array(problem, "input", &matrix))
        insist_on_order(&matrix);
    else
        insist_on_a_cause(problem);
    sl_problem_free(problem);
}

static void read_buffer(sl_type type, bool as_complex) {
    sl_problem *problem = new_problem();
    sl_array_file file;
    SL_AUTO void *buffer = NULL;
    if (sl_array_open_dense(problem, "input", &file))
        buffer = sl_allocate((size_t)sl_npy_count(&file.values) << as_complex, sl_type_size(type));
    if (!buffer || !sl_array_convert(problem, "input", &file.values, as_complex, type, buffer))
        insist_on_a_cause(problem);
    sl_problem_free(problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    // The file is mapped, and the sanitizer does not see a read just past a mapping's end; here it does.
    sl_npy array;
    for (const char *at = (const char *)bytes; !sl_npy_parse(&at, (const char *)bytes + length, &array);)
        insist((const uint8_t *)array.data + sl_npy_bytes(&array) <= bytes + length);
    put_file("input", bytes, length);
    if (sl_is_npy(bytes, length))
        read_image(-FLT_MAX, FLT_MAX);
    read_matrix();
    read_buffer((sl_type)(SL_UINT8 + length % (SL_FLOAT64 - SL_UINT8 + 1)), false);
    read_buffer(SL_FLOAT32, true);
    return 0;
}
