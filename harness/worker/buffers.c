// Problem data in host memory.
#include "worker/buffers.h"

#include "base/text.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EACH_TYPE(X)                                                                                         \
    X(SL_UINT8, uint8_t)                                                                                     \
    X(SL_INT32, int32_t)                                                                                     \
    X(SL_UINT32, uint32_t)                                                                                   \
    X(SL_INT64, int64_t)                                                                                     \
    X(SL_UINT64, uint64_t)                                                                                   \
    X(SL_FLOAT32, float)                                                                                     \
    X(SL_FLOAT64, double)

size_t sl_type_size(sl_type type) {
#define SIZE(name, c_type) [name] = sizeof(c_type),
    static const size_t sizes[] = {EACH_TYPE(SIZE)};
    return type <= SL_FLOAT64 ? sizes[type] : 0;
}

double sl_element(sl_type type, const void *data, int64_t index) {
#define READ(name, c_type)                                                                                   \
    case name: return (double)((const c_type *)data)[index];
    switch (type) { EACH_TYPE(READ) }
    return NAN;
}

void sl_add_elements(sl_type type, void *sums, const void *terms, int64_t count) {
#define ADD(name, c_type)                                                                                    \
    case name:                                                                                               \
        for (int64_t i = 0; i < count; i++)                                                                  \
            ((c_type *)sums)[i] += ((const c_type *)terms)[i];                                               \
        break;
    switch (type) { EACH_TYPE(ADD) }
}

double sl_buffer_need(const sl_buffer *buffer) {
    return (double)buffer->rows * (double)buffer->columns * (double)sl_type_size(buffer->type);
}

size_t sl_buffer_bytes(const sl_buffer *buffer) {
    return (size_t)sl_count(buffer) * sl_type_size(buffer->type);
}

bool sl_buffer_is_read(const sl_buffer *buffer) {
    return buffer->role == SL_INPUT || buffer->role == SL_IN_PLACE;
}

bool sl_buffer_is_written(const sl_buffer *buffer) {
    return buffer->role == SL_OUTPUT || buffer->role == SL_IN_PLACE;
}

int64_t sl_problem_rows(const sl_problem *problem) {
    SL_EACH_BUFFER (buffer, problem)
        if (buffer->split == SL_BY_ROWS)
            return buffer->rows;
    return 1;
}

sl_extent sl_extent_of(const sl_problem *problem, int index, int64_t first_row, int64_t rows) {
    const sl_buffer *buffer = &problem->buffers[index];
    size_t row = (size_t)buffer->columns * sl_type_size(buffer->type);
    if (buffer->split == SL_RAGGED) {
        const int64_t *offsets = problem->buffers[buffer->offsets].data;
        return (sl_extent){.offset = (size_t)offsets[first_row] * row,
                           .own = (size_t)(offsets[first_row + rows] - offsets[first_row]) * row};
    }
    if (buffer->split != SL_BY_ROWS)
        return (sl_extent){.own = sl_buffer_bytes(buffer)};
    int64_t halo = rows > 0 && rows < buffer->rows ? buffer->halo : 0;
    return (sl_extent){.offset = (size_t)first_row * row,
                       .own = (size_t)rows * row,
                       .before = (size_t)sl_min(halo, first_row) * row,
                       .after = (size_t)sl_min(halo, buffer->rows - first_row - rows) * row,
                       .margin = ((size_t)halo * row + 255) / 256 * 256};
}

// Lies in the page before the data.
typedef struct {
    void *start;
    size_t length;
    size_t bytes;    // of the data; the slack around them holds a canary
    unsigned serial; // picks the canary
} mapping;

static mapping *mapping_of(void *memory) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (mapping *)((char *)memory - (uintptr_t)memory % page - page);
}

// Read as reals, the canaries are of one modest size, so that adding one to another changes it; and they
// differ from buffer to buffer, so that copying one does too.
static unsigned char canary(const mapping *block, const unsigned char *at) {
    static const unsigned char pattern[] = {0x5b, 0xc3, 0x11, 0x40};
    size_t place = (uintptr_t)at % sizeof pattern;
    return (unsigned char)(pattern[place] + (place < 3 ? block->serial % 29 : 0));
}

typedef struct {
    unsigned char *begin, *end;
} slack;

static slack slack_of(void *memory, sl_side side) {
    mapping *block = mapping_of(memory);
    unsigned char *guard = (unsigned char *)block->start + block->length - sysconf(_SC_PAGESIZE);
    return side == SL_BEFORE ? (slack){(unsigned char *)(block + 1), memory}
                             : (slack){(unsigned char *)memory + block->bytes, guard};
}

static void lay_canary(void *memory, sl_side side) {
    const mapping *block = mapping_of(memory);
    for (slack rest = slack_of(memory, side); rest.begin < rest.end; rest.begin++)
        *rest.begin = canary(block, rest.begin);
}

bool sl_host_overrun(void *memory, sl_side side) {
    const mapping *block = mapping_of(memory);
    for (slack rest = slack_of(memory, side); rest.begin < rest.end; rest.begin++)
        if (*rest.begin != canary(block, rest.begin))
            return true;
    return false;
}

void *sl_host_allocate(size_t bytes) {
    // Buffers that all began on a page would compete for the same cache sets, so each starts further in.
    static atomic_uint allocations;
    unsigned serial = allocations++;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), stagger = (size_t)(serial % 8) * 512;
    size_t length = (stagger + bytes + page - 1) / page * page + 2 * page;
    char *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, length, MADV_HUGEPAGE);
    mprotect(start + length - page, page, PROT_NONE);
    *(mapping *)start = (mapping){start, length, bytes, serial};
    char *memory = start + page + stagger;
    sl_host_set(memory, 0, bytes);
    lay_canary(memory, SL_BEFORE);
    lay_canary(memory, SL_AFTER);
    return memory;
}

void sl_host_free(void *memory) {
    if (memory)
        munmap(mapping_of(memory)->start, mapping_of(memory)->length);
}

enum { CHUNK = 1 << 18 };

typedef struct {
    char *to;
    const char *from;
    int byte;
    size_t bytes;
    atomic_uint_fast64_t hash;
} block_work;

static void work_on_chunks(void *context, int64_t begin, int64_t end) {
    block_work *work = context;
    for (size_t at = (size_t)begin * CHUNK; at < (size_t)end * CHUNK; at += CHUNK) {
        size_t length = work->bytes - at < CHUNK ? work->bytes - at : CHUNK;
        if (!work->to)
            work->hash += sl_hash(at, work->from + at, length);
        else if (work->from)
            memcpy(work->to + at, work->from + at, length);
        else
            memset(work->to + at, work->byte, length);
    }
}

static uint64_t work_on(block_work *work) {
    sl_parallel_for(sl_divide_up((int64_t)work->bytes, CHUNK), CHUNK / 16, work_on_chunks, work);
    return work->hash;
}

void sl_host_set(void *memory, int byte, size_t bytes) {
    work_on(&(block_work){.to = memory, .byte = byte, .bytes = bytes});
}

void sl_host_copy(void *to, const void *from, size_t bytes) {
    work_on(&(block_work){.to = to, .from = from, .bytes = bytes});
}

uint64_t sl_host_hash(const void *memory, size_t bytes) {
    return work_on(&(block_work){.from = memory, .bytes = bytes});
}

int sl_poison_byte(sl_type type, int call) {
    return type == SL_FLOAT32 || type == SL_FLOAT64 || call % 2 == 0 ? 0xff : 0xa5;
}

void sl_poison_outputs(const sl_call *call, int checked_call) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        const sl_buffer *buffer = &call->problem->buffers[i];
        if (buffer->role == SL_OUTPUT)
            sl_host_set(call->data[i], sl_poison_byte(buffer->type, checked_call),
                        sl_extent_of(call->problem, i, call->first_row, call->rows).own);
    }
}
