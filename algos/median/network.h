// The tuned variants' way to a median. With each of the window's three rows sorted, it is the middle one of
// the largest low, the middle middle and the smallest high. Two windows, one above the other, share two rows
// and what is known of those, so each takes ten minima and maxima beyond the sorting. The file that includes
// this defines `lanes`, and `least` and `most` for them.
#ifndef MEDIAN_NETWORK_H
#define MEDIAN_NETWORK_H

#ifdef __CUDACC__
#define NETWORK static __device__ __forceinline__
#else
#define NETWORK static inline
#endif

typedef struct {
    lanes low, middle, high;
} sorted;

// Which two come first matters only in that callers may have those in common.
NETWORK lanes middle_of(lanes a, lanes b, lanes c) {
    return most(least(a, b), least(most(a, b), c));
}

NETWORK sorted sort_three(lanes a, lanes b, lanes c) {
    sorted row = {least(least(a, b), c), middle_of(a, b, c), most(most(a, b), c)};
    return row;
}

NETWORK lanes median_of_rows(sorted a, sorted b, sorted c) {
    return middle_of(most(most(a.low, b.low), c.low), least(least(a.high, b.high), c.high),
                     middle_of(a.middle, b.middle, c.middle));
}

#endif
