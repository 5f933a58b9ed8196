// The files that describe speedlab to other programs, printed from the tables that drive the parser and the
// help.
#ifndef SL_CLI_GENERATE_H
#define SL_CLI_GENERATE_H

#include "base/json.h"

// `algorithms` is the list of their descriptions.
void sl_print_manual(const cJSON *algorithms);
void sl_print_completion(const cJSON *algorithms);
void sl_print_schema(const cJSON *algorithms);

#endif
