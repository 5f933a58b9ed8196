// What the tests of reports share.
#include "support/reports.h"

#include <string.h>

void make_usual_run(const char *folder, const cJSON *spec) {
    make_up_run(
        folder, NULL, spec,
        json_of("[{'variant': 'serial/naive', 'size': '10', 's': 2.3456e-6, 'work': 1e3, 'doubt': 0.2},"
                " {'variant': 'cuda/naive', 'size': '10', 's': 1e-5, 'upload': 9e-5, 'work': 1e3},"
                " {'variant': 'cuda/tuned', 'size': '10', 'status': 'wrong', 'reason': 'row 3 is off', "
                "'work': 1e3},"
                " {'variant': 'serial/naive', 'size': '1000', 's': 1.23456},"
                " {'variant': 'cuda/naive', 'size': '1000', 's': 0.0100, 'upload': 0.002, 'doubt': 0.05},"
                " {'variant': 'cuda/tuned', 'size': '1000', 's': 0.0103, 'upload': 0.002, 'doubt': 0.05}]"));
}

int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void add_made_up_case(cJSON *cases, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sl_format_from(format, arguments);
    va_end(arguments);
    assert_true(*text);
    cJSON_AddItemToArray(cases, sl_json_copy(json_of(keep_text(text))));
}
