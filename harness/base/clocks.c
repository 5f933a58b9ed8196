// The clocks of a sample.
#include "base/clocks.h"

#define CLOCK(field) .name = #field, .column = #field "_s", .offset = offsetof(sl_sample, field)

const sl_clock sl_clocks[] = {
    {CLOCK(compute), .lo_column = "compute_lo_s", .hi_column = "compute_hi_s"},
    {CLOCK(total), .lo_column = "total_lo_s", .hi_column = "total_hi_s"},
    {CLOCK(setup)},
    {CLOCK(upload)},
    {CLOCK(download)},
    {CLOCK(communication)},
};
