// The staged transfer. The GPU can only reach pinned memory, so the driver copies ordinary memory through a
// pinned buffer, on one core. Here many threads do that, each with two buffers small enough to stay in cache,
// and while some copy the others keep the bus busy. The limit is the bus, or the host's memory.
#include "backends/cuda/crew.h"

#include "api/speedlab_vector.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

// Each chunk costs the driver some twenty microseconds, for one thread at a time, so smaller ones cannot fill
// the bus. Larger ones fall out of the cache.
enum { HANDS = 2, CHUNK = SL_CREW_BYTES_EACH / HANDS, PAGE = 4096 };

typedef struct order {
    struct order *next;
    sl_parcel parcel;
    sl_ticket *ticket;
    size_t taken, bytes_each;
} order;

typedef struct {
    char *buffer;
    cudaEvent_t crossed;
    order chunk; // without a ticket while the buffer is free
} hand;

typedef struct {
    sl_crew *crew;
    pthread_t thread;
    hand hands[HANDS];
} member;

struct sl_crew {
    const sl_mover *mover;
    int device, size;
    char *pinned;
    member *members;

    pthread_mutex_t lock; // for what follows, and for the tickets
    pthread_cond_t has_work, has_arrived;
    order *first, *last;
    bool dismissed;
};

// An ordinary store would first read the line that it is about to overwrite.
static void copy_past_cache(char *to, const char *from, size_t bytes) {
    size_t at = (size_t)sl_min((int64_t)(-(uintptr_t)to % 64), (int64_t)bytes);
    memcpy(to, from, at);
    for (; at + SL_VECTOR_BYTES <= bytes; at += SL_VECTOR_BYTES) {
        sl_vector bits;
        memcpy(&bits, from + at, sizeof bits);
        sl_stream_vector((sl_real *)(to + at), bits);
    }
    memcpy(to + at, from + at, bytes - at);
    sl_finish_streaming();
}

// Between the buffer and the host's rows, for the bytes of a parcel from `first` on.
static void copy_on_host(const sl_parcel *parcel, char *buffer, size_t first, size_t bytes) {
    for (size_t done = 0, length; done < bytes; done += length) {
        size_t row = (first + done) / parcel->width, column = (first + done) % parcel->width;
        char *host = parcel->host + row * parcel->pitch + column;
        length = (size_t)sl_min((int64_t)(parcel->width - column), (int64_t)(bytes - done));
        if (parcel->upward)
            memcpy(buffer + done, host, length);
        else
            copy_past_cache(host, buffer + done, length);
    }
}

// Queues a chunk's crossing of the bus.
static cudaError_t start(const sl_crew *crew, const hand *own) {
    const sl_parcel *parcel = &own->chunk.parcel;
    cudaStream_t stream = crew->mover->streams[parcel->upward];
    char *device = parcel->device + own->chunk.taken;
    size_t bytes = own->chunk.bytes_each;
    if (parcel->upward)
        copy_on_host(parcel, own->buffer, own->chunk.taken, bytes);
    cudaError_t status = parcel->after ? cudaStreamWaitEvent(stream, parcel->after, 0) : cudaSuccess;
    if (status == cudaSuccess)
        status = parcel->upward ? cudaMemcpyAsync(device, own->buffer, bytes, cudaMemcpyHostToDevice, stream)
                                : cudaMemcpyAsync(own->buffer, device, bytes, cudaMemcpyDeviceToHost, stream);
    return status == cudaSuccess ? cudaEventRecord(own->crossed, stream) : status;
}

static void finish(sl_crew *crew, hand *own) {
    const order *chunk = &own->chunk;
    if (sl_cuda_ok(crew->mover->call, cudaEventSynchronize(own->crossed), "moving data") &&
        !chunk->parcel.upward)
        copy_on_host(&chunk->parcel, own->buffer, chunk->taken, chunk->bytes_each);
    pthread_mutex_lock(&crew->lock);
    chunk->ticket->staged_bytes -= chunk->bytes_each;
    if (chunk->ticket->staged_bytes == 0)
        pthread_cond_signal(&crew->has_arrived);
    pthread_mutex_unlock(&crew->lock);
    own->chunk.ticket = NULL;
}

// The next chunk as an order of its own; or one without a ticket if there is none, or on dismissal.
static order take_chunk(sl_crew *crew, bool waits) {
    pthread_mutex_lock(&crew->lock);
    while (waits && !crew->first && !crew->dismissed)
        pthread_cond_wait(&crew->has_work, &crew->lock);
    order mine = {0};
    if (crew->first) {
        mine = *crew->first;
        size_t left = mine.parcel.width * mine.parcel.rows - mine.taken;
        crew->first->taken += mine.bytes_each;
        if (left <= mine.bytes_each) {
            mine.bytes_each = left;
            free(crew->first);
            crew->first = mine.next;
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return mine;
}

// One hand fills or empties its buffer while the other's is on the bus.
static void *work(void *argument) {
    member *self = argument;
    sl_crew *crew = self->crew;
    SL_CUDA(crew->mover->call, cudaSetDevice(crew->device));
    for (int turn = 0;; turn ^= 1) {
        hand *empty = &self->hands[turn], *other = &self->hands[turn ^ 1];
        empty->chunk = take_chunk(crew, !other->chunk.ticket);
        if (!empty->chunk.ticket && !other->chunk.ticket)
            return NULL;
        if (empty->chunk.ticket)
            sl_cuda_ok(crew->mover->call, start(crew, empty), "moving data");
        if (other->chunk.ticket)
            finish(crew, other);
    }
}

static void drop_events(const member *self) {
    for (int i = 0; i < HANDS; i++)
        if (self->hands[i].crossed)
            cudaEventDestroy(self->hands[i].crossed);
}

static bool enlist(sl_crew *crew) {
    const sl_call *call = crew->mover->call;
    member *next = &crew->members[crew->size];
    next->crew = crew;
    for (int i = 0; i < HANDS; i++) {
        next->hands[i].buffer = crew->pinned + (size_t)(crew->size * HANDS + i) * CHUNK;
        SL_CUDA(call, cudaEventCreateWithFlags(&next->hands[i].crossed, cudaEventDisableTiming));
    }
    if (sl_failed(call) || pthread_create(&next->thread, NULL, work, next) != 0) {
        drop_events(next);
        sl_fail(call, "cannot start the threads of the staged transfer; use \"transfer\": \"pageable\"");
        return false;
    }
    crew->size++;
    return true;
}

sl_crew *sl_crew_hire(const sl_mover *mover, int threads) {
    sl_crew *crew = sl_allocate(1, sizeof *crew);
    *crew = (sl_crew){.mover = mover,
                      .members = sl_allocate((size_t)threads, sizeof(member)),
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .has_work = PTHREAD_COND_INITIALIZER,
                      .has_arrived = PTHREAD_COND_INITIALIZER};
    bool well = SL_CUDA(mover->call, cudaGetDevice(&crew->device)) &&
                sl_cuda_ok(mover->call,
                           cudaHostAlloc((void **)&crew->pinned, (size_t)threads * SL_CREW_BYTES_EACH, 0),
                           "pinning host memory");
    while (well && crew->size < threads)
        well = enlist(crew);
    if (!well)
        sl_crew_dismiss(crew);
    return well ? crew : NULL;
}

void sl_crew_dismiss(sl_crew *crew) {
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < crew->size; i++) {
        pthread_join(crew->members[i].thread, NULL);
        drop_events(&crew->members[i]);
    }
    cudaFreeHost(crew->pinned);
    free(crew->members);
    free(crew);
}

void sl_crew_send(sl_crew *crew, sl_parcel parcel, sl_ticket *ticket) {
    size_t bytes = parcel.width * parcel.rows;
    int64_t chunks = sl_divide_up((int64_t)bytes, CHUNK), pages = sl_divide_up((int64_t)bytes, chunks * PAGE);
    order *next = sl_allocate(1, sizeof *next);
    *next = (order){.parcel = parcel, .ticket = ticket, .bytes_each = (size_t)pages * PAGE};
    pthread_mutex_lock(&crew->lock);
    ticket->staged_bytes += bytes;
    *(crew->first ? &crew->last->next : &crew->first) = next;
    crew->last = next;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
}

void sl_crew_wait(sl_crew *crew, sl_ticket *ticket) {
    pthread_mutex_lock(&crew->lock);
    while (ticket->staged_bytes)
        pthread_cond_wait(&crew->has_arrived, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}
