// For the targets that read a problem's input file, which is called "input".
#ifndef SL_TESTS_FUZZ_PROBLEM_H
#define SL_TESTS_FUZZ_PROBLEM_H

#include "fuzz/fuzz.h"

#include "api/speedlab_image.h"
#include "problem/buffers.h"
#include "problem/problem.h"

static inline sl_problem *new_problem(void) {
    static const sl_algorithm algorithm = {.name = "toy"};
    return sl_problem_new(&algorithm, &(sl_case){0});
}

static inline void insist_on_a_cause(const sl_problem *problem) {
    insist(problem->state->error.status && *problem->state->error.text);
}

// The file is refused, or is an image whose every level lies within these.
static inline void read_image(double least, double most) {
    sl_problem *problem = new_problem();
    sl_image image;
    if (sl_image_read(problem, "input", &image)) {
        insist(image.width > 0 && image.height > 0 && image.channels >= 1 && image.channels <= 4);
        for (int64_t i = 0; i < image.width * image.height * image.channels; i++) {
            double level = sl_element(image.type, image.pixels, i);
            insist(level >= least && level <= most);
        }
    } else {
        insist_on_a_cause(problem);
    }
    sl_problem_free(problem);
}

#endif
