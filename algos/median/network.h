// The tuned variants' way to a median. With each of the window's three rows sorted, it is the middle one of
// the largest low, the middle middle and the smallest high. Two windows, one above the other, share two rows
// and what is known of those, so each takes ten minima and maxima beyond the sorting. The file that includes
// this defines `lanes`, `least` and `most` for them, and `between`: the middle of three.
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

NETWORK sorted sort_three(lanes a, lanes b, lanes c) {
    sorted row = {least(least(a, b), c), between(a, b, c), most(most(a, b), c)};
    return row;
}

// `a` and `b` are the rows that two windows share.
NETWORK lanes median_of_rows(sorted a, sorted b, sorted c) {
    lanes middle = most(least(a.middle, b.middle), least(most(a.middle, b.middle), c.middle));
    return between(most(most(a.low, b.low), c.low), least(least(a.high, b.high), c.high), middle);
}

#endif
