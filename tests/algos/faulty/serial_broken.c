// Every way in which a CPU variant can go wrong. Faults strike the piece with the last row, so on one rank
// only.
#include "faulty.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void misbehave(sl_call *call, sl_real *last) {
    if (has_fault(call, "crash")) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    while (has_fault(call, "hang"))
        sleep(1);
    while (has_fault(call, "flood"))
        puts("on and on");
    static bool has_started;
    if (has_fault(call, "slow-start") && !has_started)
        usleep(400000);
    has_started = true;
    if (has_fault(call, "exit"))
        _Exit(0);
    if (has_fault(call, "print"))
        printf("@speedlab {\"status\": \"wrong\"}\nno end of line");
    if (has_fault(call, "report"))
        sl_fail(call, "gave up on purpose");
    if (has_fault(call, "scribble"))
        ((sl_real *)call->data[X])[0] = 1;
    if (has_fault(call, "nan"))
        *last = NAN;
    if (has_fault(call, "wrong"))
        *last += 1e-3f;
    sl_real *stray = stray_element(call);
    if (stray)
        *stray = has_fault(call, "copy") ? ((const sl_real *)call->data[X])[call->rows] : 0;
}

static void run(sl_call *call) {
    double until = sl_now() + 1e-6 * sl_param_number(call->problem, "microseconds") * (double)call->rows;
    const sl_real *x = call->data[X];
    sl_real *y = call->data[Y];
    bool is_last = call->first_row + call->rows == call->width;
    bool skips_one = is_last && (has_fault(call, "unwritten") || (has_fault(call, "lazy") && !call->first));
    for (int64_t i = 0; i < call->rows - skips_one; i++)
        y[i] = 2 * x[i];
    if (is_last && !(has_fault(call, "scribble") && !call->first))
        misbehave(call, &y[call->rows - 1]);
    while (sl_now() < until) {
    }
}

SL_VARIANT(.summary = "goes wrong as told", .workspace = scratch_bytes, .run = run);
