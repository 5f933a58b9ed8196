// The staged transfer. The GPU can only reach pinned memory, so the driver copies ordinary memory through a
// pinned buffer, on one core. Here many threads do that, each with a buffer small enough to stay in cache,
// and while some copy the others keep the bus busy. The limit is the bus.
#include "backends/cuda/crew.h"

#include "api/speedlab_vector.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { SMALLEST_CHUNK = 256 << 10 };

typedef struct order {
    struct order *next;
    sl_parcel parcel;
    sl_ticket *ticket;
    size_t taken, chunk; // bytes
} order;

typedef struct {
    sl_crew *crew;
    pthread_t thread;
    char *buffer;
    cudaEvent_t copied;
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

// Between the buffer and the host's rows, for the bytes of a parcel from `start` on.
static void copy_on_host(const sl_parcel *parcel, char *buffer, size_t start, size_t bytes) {
    for (size_t done = 0, length; done < bytes; done += length) {
        size_t row = (start + done) / parcel->width, column = (start + done) % parcel->width;
        char *host = parcel->host + row * parcel->pitch + column;
        length = (size_t)sl_min((int64_t)(parcel->width - column), (int64_t)(bytes - done));
        if (parcel->upward)
            memcpy(buffer + done, host, length);
        else
            copy_past_cache(host, buffer + done, length);
    }
}

static cudaError_t carry(const member *self, const sl_parcel *parcel, size_t start, size_t bytes) {
    cudaStream_t stream = self->crew->mover->streams[parcel->upward];
    char *device = parcel->device + start;
    if (parcel->upward)
        copy_on_host(parcel, self->buffer, start, bytes);
    cudaError_t status = parcel->after ? cudaEventSynchronize(parcel->after) : cudaSuccess;
    if (status == cudaSuccess)
        status = parcel->upward
                     ? cudaMemcpyAsync(device, self->buffer, bytes, cudaMemcpyHostToDevice, stream)
                     : cudaMemcpyAsync(self->buffer, device, bytes, cudaMemcpyDeviceToHost, stream);
    status = status ? status : cudaEventRecord(self->copied, stream);
    status = status ? status : cudaEventSynchronize(self->copied);
    if (status == cudaSuccess && !parcel->upward)
        copy_on_host(parcel, self->buffer, start, bytes);
    return status;
}

// With the lock held: the next chunk as an order of its own, or one without a ticket on dismissal.
static order take_chunk(sl_crew *crew) {
    while (!crew->first && !crew->dismissed)
        pthread_cond_wait(&crew->has_work, &crew->lock);
    if (!crew->first)
        return (order){0};
    order mine = *crew->first;
    size_t left = mine.parcel.width * mine.parcel.rows - mine.taken;
    crew->first->taken += mine.chunk;
    if (left <= mine.chunk) {
        mine.chunk = left;
        free(crew->first);
        crew->first = mine.next;
    }
    return mine;
}

static void *work(void *argument) {
    const member *self = argument;
    sl_crew *crew = self->crew;
    SL_CUDA(crew->mover->call, cudaSetDevice(crew->device));
    pthread_mutex_lock(&crew->lock);
    for (order mine; (mine = take_chunk(crew)).ticket;) {
        pthread_mutex_unlock(&crew->lock);
        sl_cuda_ok(crew->mover->call, carry(self, &mine.parcel, mine.taken, mine.chunk), "moving data");
        pthread_mutex_lock(&crew->lock);
        mine.ticket->staged_bytes -= mine.chunk;
        if (mine.ticket->staged_bytes == 0)
            pthread_cond_signal(&crew->has_arrived);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static bool enlist(sl_crew *crew) {
    const sl_call *call = crew->mover->call;
    member *next = &crew->members[crew->size];
    *next = (member){.crew = crew, .buffer = crew->pinned + (size_t)crew->size * SL_CREW_CHUNK};
    if (!SL_CUDA(call, cudaEventCreateWithFlags(&next->copied, cudaEventDisableTiming)))
        return false;
    if (pthread_create(&next->thread, NULL, work, next) != 0) {
        cudaEventDestroy(next->copied);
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
    bool well =
        SL_CUDA(mover->call, cudaGetDevice(&crew->device)) &&
        sl_cuda_ok(mover->call, cudaHostAlloc((void **)&crew->pinned, (size_t)threads * SL_CREW_CHUNK, 0),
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
        cudaEventDestroy(crew->members[i].copied);
    }
    cudaFreeHost(crew->pinned);
    free(crew->members);
    free(crew);
}

void sl_crew_send(sl_crew *crew, sl_parcel parcel, sl_ticket *ticket) {
    size_t bytes = parcel.width * parcel.rows;
    // A small parcel is spread over the crew too.
    int64_t chunk = sl_divide_up(sl_divide_up((int64_t)bytes, crew->size), SMALLEST_CHUNK) * SMALLEST_CHUNK;
    order *next = sl_allocate(1, sizeof *next);
    *next = (order){.parcel = parcel, .ticket = ticket, .chunk = (size_t)sl_min(chunk, SL_CREW_CHUNK)};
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
