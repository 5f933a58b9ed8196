// Errors as values.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#undef sl_bad_input
#undef sl_failure
#undef sl_error_within

bool sl_bad_input(sl_error *error, const char *format, ...) {
    SL_SET_ERROR(error, SL_EXIT_BAD_INPUT, format);
    return false;
}

bool sl_failure(sl_error *error, const char *format, ...) {
    SL_SET_ERROR(error, SL_EXIT_FAILED, format);
    return false;
}

bool sl_error_within(sl_error *error, const char *format, ...) {
    sl_error place, cause = *error;
    SL_SET_ERROR(&place, cause.status, format);
    sl_failure(error, "%s: %s", place.text, cause.text);
    error->status = cause.status;
    return false;
}
