// Moving values between the lanes of a vector, and using only its first lanes.
#ifndef COMMON_LANES_H
#define COMMON_LANES_H

#include "speedlab_vector.h"

// For a function whose constant arguments must reach its loops.
#define SPECIALISED __attribute__((always_inline)) static inline

// f(lane, ...) for each lane, as a list.
#define LANES_2(f, first, ...) f((first), __VA_ARGS__), f((first) + 1, __VA_ARGS__)
#define LANES_4(f, first, ...) LANES_2(f, first, __VA_ARGS__), LANES_2(f, (first) + 2, __VA_ARGS__)
#define LANES_8(f, first, ...) LANES_4(f, first, __VA_ARGS__), LANES_4(f, (first) + 4, __VA_ARGS__)
#define LANES_16(f, first, ...) LANES_8(f, first, __VA_ARGS__), LANES_8(f, (first) + 8, __VA_ARGS__)

#if SL_VECTOR_BYTES == 64
#define EACH_32_BITS(f, ...) LANES_16(f, 0, __VA_ARGS__)
#define EACH_64_BITS(f, ...) LANES_8(f, 0, __VA_ARGS__)
#elif SL_VECTOR_BYTES == 32
#define EACH_32_BITS(f, ...) LANES_8(f, 0, __VA_ARGS__)
#define EACH_64_BITS(f, ...) LANES_4(f, 0, __VA_ARGS__)
#else
#define EACH_32_BITS(f, ...) LANES_4(f, 0, __VA_ARGS__)
#define EACH_64_BITS(f, ...) LANES_2(f, 0, __VA_ARGS__)
#endif

#ifdef SL_F64
#define EACH_REAL EACH_64_BITS
#define FOR_REAL(f32, f64) f64
#else
#define EACH_REAL EACH_32_BITS
#define FOR_REAL(f32, f64) f32
#endif

// The lanes with these constant numbers, of `a` followed by `b`. GCC has the second form only from 12.
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANE_NUMBERS(a) __typeof__(((a) < (a))[0]) __attribute__((vector_size(sizeof(a))))
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (LANE_NUMBERS(a)){__VA_ARGS__})
#endif

// Lane i gets lane `sources[i]` of `a`, modulo their number. These need not be constant.
#ifdef __clang__
#define PERMUTE(a, sources)                                                                                  \
    __extension__({                                                                                          \
        __typeof__(a) whole_ = (a), moved_;                                                                  \
        __auto_type lanes_ = (sources) & (int)(sizeof whole_ / sizeof whole_[0] - 1);                        \
        for (size_t lane_ = 0; lane_ < sizeof whole_ / sizeof whole_[0]; lane_++)                            \
            moved_[lane_] = whole_[lanes_[lane_]];                                                           \
        moved_;                                                                                              \
    })
#else
#define PERMUTE(a, sources) __builtin_shuffle(a, sources)
#endif

// The lanes of a vector of sl_real, by number.
typedef FOR_REAL(int, long long) lane_number;
typedef lane_number lane_numbers __attribute__((vector_size(SL_VECTOR_BYTES)));

// GCC would rather load a vector again for each of its uses, which costs most where it straddles cache lines.
SPECIALISED sl_vector in_register(sl_vector value) {
#ifdef __AVX2__
    __asm__("" : "+v"(value));
#endif
    return value;
}

#define LANE_PLUS(lane, offset) ((lane) + (offset))

// The first lanes of a vector. Loads and stores touch no memory beyond them, and the other lanes read as 0.
#if defined(__AVX512F__)
typedef uint16_t first_lanes;

static inline first_lanes lanes_up_to(int64_t count) {
    return (first_lanes)((1u << count) - 1);
}

static inline sl_vector load_lanes(const sl_real *from, first_lanes lanes) {
    return FOR_REAL(__builtin_ia32_loadups512_mask, __builtin_ia32_loadupd512_mask)(from, (sl_vector){0},
                                                                                    lanes);
}

static inline void store_lanes(sl_real *to, sl_vector value, first_lanes lanes) {
    FOR_REAL(__builtin_ia32_storeups512_mask, __builtin_ia32_storeupd512_mask)(to, value, lanes);
}
#elif defined(__AVX2__)
typedef struct {
    lane_numbers mask;
    int64_t count;
} first_lanes;

static inline first_lanes lanes_up_to(int64_t count) {
    return (first_lanes){(lane_numbers){EACH_REAL(LANE_PLUS, 0)} < (lane_number)count, count};
}

static inline sl_vector load_lanes(const sl_real *from, first_lanes lanes) {
    return FOR_REAL(__builtin_ia32_maskloadps256, __builtin_ia32_maskloadpd256)((const void *)from,
                                                                                lanes.mask);
}

// In pieces, since a masked store takes AMD's cores over ten cycles.
SPECIALISED void store_lanes(sl_real *to, sl_vector value, first_lanes lanes) {
    typedef float half __attribute__((vector_size(16)));
    union {
        sl_vector whole;
        half halves[2];
    } parts = {value};
    size_t bytes = (size_t)lanes.count * sizeof *to;
    if (bytes == sizeof value) {
        sl_store_vector(to, value);
        return;
    }
    half rest = parts.halves[0];
    if (bytes & 16) {
        memcpy(to, &rest, 16);
        rest = parts.halves[1];
    }
    if (bytes & 8) {
        memcpy((char *)to + (bytes & 16), &rest, 8);
        rest = SHUFFLE(rest, rest, 2, 3, 2, 3);
    }
    if (bytes & 4)
        memcpy((char *)to + bytes - 4, &rest, 4);
}
#else
typedef int64_t first_lanes;

static inline first_lanes lanes_up_to(int64_t count) {
    return count;
}

static inline sl_vector load_lanes(const sl_real *from, first_lanes lanes) {
#define LANE_OR_ZERO(lane, count) ((lane) < (count) ? from[lane] : 0)
    return lanes == SL_LANES ? sl_load_vector(from) : (sl_vector){EACH_REAL(LANE_OR_ZERO, lanes)};
}

static inline void store_lanes(sl_real *to, sl_vector value, first_lanes lanes) {
    for (int lane = 0; lane < SL_LANES; lane++)
        if (lane < lanes)
            to[lane] = value[lane];
}
#endif

#endif
