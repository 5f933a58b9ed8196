// Times a call's OpenCL work, however it was enqueued. Includers choose the version of OpenCL's headers.
#ifndef SL_BACKENDS_OPENCL_TIMER_H
#define SL_BACKENDS_OPENCL_TIMER_H

#include "backends/host/stand_in.h" // the timer does not see what is enqueued through SL_ORIGINAL

#include <CL/cl.h>

// One thread makes both calls. `stop` waits for every queue that has had work. Its seconds run from the start
// of the first command to the end of the last, and take in what that thread did besides launching and
// waiting. They are NaN if nothing was enqueued.
void sl_opencl_start_timer(void);
cl_int sl_opencl_stop_timer(double *seconds);

// The time between these two is not the variant's own work on the host.
void sl_opencl_enter_driver(void);
void sl_opencl_leave_driver(void);

// Takes over a reference to the event.
void sl_opencl_note_command(cl_command_queue queue, cl_event event);
// profile.c: does nothing unless a sample is being traced. `kernel` is NULL for other commands.
void sl_opencl_trace_command(cl_command_queue queue, cl_event event, const char *function, cl_kernel kernel);
// The host has let commands start that it held back, which the device's clock does not show.
void sl_opencl_note_user_event(void);

#endif
