// The peer: NPP, which has the same weights but rounds in its own way.
// needs: npp
#include "grey.h"
#include "speedlab_npp.h"

#include <nppi_color_conversion.h>

// NPP's launch fails on an image of some 500,000 rows, so a taller one goes in bands.
enum { MOST_ROWS = 4 * 65535 };

static void run(sl_call *call) {
    const Npp8u *rgba = call->data[RGBA];
    Npp8u *grey = call->data[GREY];
    sl_set_outcome(call->problem, GREY_SLACK, 1);
    for (int64_t top = 0; top < call->rows; top += MOST_ROWS) {
        NppiSize size = {(int)call->width, (int)sl_min(call->rows - top, MOST_ROWS)};
        sl_npp_ok(call, nppiRGBToGray_8u_AC4C1R_Ctx(rgba + 4 * top * size.width, 4 * size.width,
                                                    grey + top * size.width, size.width, size, sl_npp(call)));
    }
}

SL_VARIANT(.summary = "NPP's RGBToGray", .unsupported = sl_npp_unsupported, .run = run);
