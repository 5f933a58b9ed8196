// Inspects the first page of a TIFF with libtiff.
#include "formats/magick/tiff.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/text.h"
#include "system/host.h"

#include <stdlib.h>

#include <tiffio.h>

#define REMEDY "save it with unsigned samples of 8 or 16 bits, or as an array (.npy)"

static int field(TIFF *tiff, uint32_t tag, int otherwise) {
    uint16_t value;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static double from_half(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return exponent == 31 ? NAN : copysign(size, half >> 15 ? -1 : 1);
}

static double sample_at(const void *block, int64_t index, int bits) {
    if (bits == 16)
        return from_half(((const uint16_t *)block)[index]);
    return bits == 32 ? ((const float *)block)[index] : ((const double *)block)[index];
}

typedef struct {
    double least, most;
    bool finite;
} range;

static void widen(range *all, const void *block, int64_t begin, int64_t end, int bits) {
    for (int64_t i = begin; i < end; i++) {
        double value = sample_at(block, i, bits);
        *all = (range){fmin(all->least, value), fmax(all->most, value), all->finite && isfinite(value)};
    }
}

// A tile at the picture's edge is padded with values that mean nothing.
static void widen_by_tile(range *all, TIFF *tiff, uint32_t number, const void *tile, int bits) {
    uint32_t width = 0, height = 0, tile_width = 1, tile_height = 1;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tile_width);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &tile_height);
    int64_t across = sl_divide_up(width, tile_width), down = sl_divide_up(height, tile_height);
    int64_t columns = sl_min(tile_width, width - number % across * tile_width);
    int64_t rows = sl_min(tile_height, height - number / across % down * tile_height);
    int64_t stride = TIFFTileRowSize(tiff) / (bits / 8);
    for (int64_t row = 0; row < rows; row++)
        widen(all, tile, row * stride, row * stride + columns * (stride / tile_width), bits);
}

static bool find_range(sl_problem *problem, const char *path, TIFF *tiff, int bits, range *all) {
    bool tiled = TIFFIsTiled(tiff);
    tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    SL_LOCAL_POOL(pool);
    char *block = malloc((size_t)size);
    if (!block)
        return sl_cannot(problem, "%s: no memory to read it; use a smaller image", path);
    sl_pool_keep(pool, block);
    *all = (range){INFINITY, -INFINITY, true};
    for (uint32_t i = 0; i < (tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)); i++) {
        tmsize_t got = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, i, block, size);
        if (got <= 0)
            return sl_refuse(problem, "%s is cut off or damaged; copy or save it again", path);
        if (tiled)
            widen_by_tile(all, tiff, i, block, bits);
        else
            widen(all, block, 0, got / (bits / 8), bits);
    }
    return true;
}

// Takes the first scale that holds every sample: the file's own, 0 to 1, or 0 to 255.
static bool find_scale(sl_problem *problem, const char *path, TIFF *tiff, int bits,
                       sl_tiff_samples *samples) {
    range found = {0}, scales[] = {{0, NAN}, {0, 1}, {0, 255}};
    if (!find_range(problem, path, tiff, bits, &found))
        return false;
    if (!found.finite)
        return sl_refuse(problem, "%s has floating-point samples that are NaN or infinite; replace them",
                         path);
    TIFFGetField(tiff, TIFFTAG_SMINSAMPLEVALUE, &scales[0].least);
    TIFFGetField(tiff, TIFFTAG_SMAXSAMPLEVALUE, &scales[0].most);
    for (const range *scale = scales; scale < scales + SL_LENGTH(scales); scale++)
        if (scale->least < scale->most && found.least >= scale->least && found.most <= scale->most) {
            samples->black = scale->least;
            samples->white = scale->most;
            return true;
        }
    return sl_refuse(problem,
                     "%s has floating-point samples from %g to %g, beyond the levels 0 to 255; " REMEDY, path,
                     found.least, found.most);
}

// 0 for a colour space that the decoder would take for RGB.
static int bands_of_colour(int photometric) {
    if (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR)
        return 3;
    if (photometric == PHOTOMETRIC_SEPARATED)
        return 4;
    return photometric <= PHOTOMETRIC_MASK ? 1 : 0;
}

static bool inspect(sl_problem *problem, const char *path, TIFF *tiff, sl_tiff_samples *samples) {
    static const char *const kinds[] = {[SAMPLEFORMAT_UINT] = "unsigned",
                                        [SAMPLEFORMAT_INT] = "signed",
                                        [SAMPLEFORMAT_IEEEFP] = "floating-point",
                                        [SAMPLEFORMAT_VOID] = "untyped"};
    int kind = field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
        bits = field(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    bool floating = kind == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64);
    if (!floating && ((kind != SAMPLEFORMAT_UINT && kind != SAMPLEFORMAT_VOID) || bits > 16))
        return sl_refuse(problem, "%s has %s samples of %d bits; " REMEDY, path,
                         kind < (int)SL_LENGTH(kinds) ? kinds[kind] : "complex", bits);
    int photometric = field(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    int colours = bands_of_colour(photometric), bands = field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    if (!colours)
        return sl_refuse(problem,
                         "%s is in Lab, LogLuv or a camera's raw colours (photometric %d); save it as RGB",
                         path, photometric);
    if (bands > colours + 1)
        return sl_refuse(problem,
                         "%s has %d bands, of which only %d and an alpha could be read; save those apart",
                         path, bands, colours);
    // The picture's size has been checked, but a tile may be larger than the picture.
    double tile_bytes = TIFFIsTiled(tiff) ? (double)TIFFTileSize64(tiff) : 0;
    if (tile_bytes > sl_usable_memory(NULL) / 2)
        return sl_refuse(problem,
                         "%s claims tiles of %s, too large for this memory; save it with smaller tiles", path,
                         sl_show_bytes(tile_bytes).text);
    uint16_t count = 0, *extra = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &extra);
    samples->premultiplied = count && extra[0] == EXTRASAMPLE_ASSOCALPHA;
    return !floating || find_scale(problem, path, tiff, bits, samples);
}

bool sl_inspect_tiff(sl_problem *problem, const char *path, sl_tiff_samples *samples) {
    *samples = (sl_tiff_samples){0};
    TIFFErrorHandler errors = TIFFSetErrorHandler(NULL), warnings = TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen(path, "r");
    bool readable = !tiff || inspect(problem, path, tiff, samples);
    if (tiff)
        TIFFClose(tiff);
    TIFFSetErrorHandler(errors);
    TIFFSetWarningHandler(warnings);
    return readable;
}
