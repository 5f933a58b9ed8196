// Runs a CPU variant inside the test, which can then read and change the problem's buffers.
#ifndef SL_TESTS_IN_PROCESS_H
#define SL_TESTS_IN_PROCESS_H

#include "job/job.h"
#include "support/support.h"

// A case of serial/naive with these further members, in JSON: "\"size\": \"8\"".
sl_case parse_case(sl_pool *pool, const char *members);
bool load_job(sl_pool *pool, sl_case c, sl_job *job, sl_error *error); // without a problem

// Loads a variant and declares its problem. `setting` is NULL or parameters, as in "precision=f64,steps=2";
// the rest keep their defaults. False if the variant is not built or does not support the case. The job lasts
// until the next is declared.
bool declare_job(sl_job *job, const char *algorithm, const char *variant, const char *size,
                 const char *setting);
// Gives the problem its generated data and its reference answer, and poisons the outputs.
void prepare_job(sl_job *job);
void run_job(sl_job *job);
bool passes_check(const sl_job *job);

#endif
