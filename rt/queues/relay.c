#include "rt/queues/relay.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "rt/process/threads.h"
#include "rt/profile/trace.h"
#include "rt/session/session.h"

enum {
    MOST_LANES = 12,
    SLOTS = 2, /* Of each lane: one is filled while the link empties the other. */
    SLOT_BYTES = 2 << 20,
    SMALLEST_CHUNK = 256 << 10,
    MOST_BATCHES = 32
};

/* One copy, cut into chunks that each hold some whole rows, or part of one row. */
struct batch {
    struct mc_copy copy;
    long chunk_bytes, chunk_rows, chunks_in_row;
    long chunks, taken, done;
    /* One thread opens a batch, by waiting for the gate if it is a download, and the rest sleep. */
    enum { SHUT, OPENING, OPEN } state;
    void *gate;
    struct mc_interval *interval;
};

struct slot {
    char *bytes;
    void *event; /* When the link was last done with it. */
};

/* What one thread works with. The first is for the thread that holds the runtime lock. */
struct lane {
    struct mc_relay *relay;
    struct slot slots[SLOTS];
    long turns;
};

struct mc_relay {
    struct mc_device *device;
    enum mc_direction direction;
    struct lane lanes[MOST_LANES];
    int lane_count;

    pthread_mutex_t lock; /* Over the rest. */
    pthread_cond_t has_work, has_progress;
    struct batch batches[MOST_BATCHES]; /* By ticket, in a ring. */
    long begun, finished;               /* Tickets. */
    bool has_failed;
};

static _Atomic int downloads_under_way;

#define TRY(operation, ...) (relay->device->ops->operation(relay->device, __VA_ARGS__) == MC_OK)

/* ---- Chunks */

static void cut(struct batch *batch, int lanes)
{
    struct mc_copy *copy = &batch->copy;
    if (mc_device_pitch(copy) == copy->bytes && mc_host_pitch(copy) == copy->bytes) {
        copy->bytes *= copy->rows;
        copy->rows = 1;
    }
    long share = mc_round_up(copy->bytes * copy->rows / ((long)lanes * SLOTS) + 1, SMALLEST_CHUNK);
    long size = copy->is_pinned ? copy->bytes * copy->rows : mc_min(share, SLOT_BYTES);
    batch->chunk_bytes = mc_min(size, copy->bytes);
    batch->chunk_rows = size / batch->chunk_bytes;
    batch->chunks_in_row = mc_divide_up(copy->bytes, batch->chunk_bytes);
    batch->chunks = batch->chunks_in_row * mc_divide_up(copy->rows, batch->chunk_rows);
}

static struct mc_copy chunk_of(const struct batch *batch, long index)
{
    struct mc_copy chunk = batch->copy;
    long row = index / batch->chunks_in_row * batch->chunk_rows;
    long start = index % batch->chunks_in_row * batch->chunk_bytes;
    chunk.pitch = mc_device_pitch(&chunk);
    chunk.host_pitch = mc_host_pitch(&chunk);
    chunk.offset += row * chunk.pitch + start;
    chunk.host = (char *)chunk.host + row * chunk.host_pitch + start;
    chunk.bytes = mc_min(batch->chunk_bytes, chunk.bytes - start);
    chunk.rows = mc_min(batch->chunk_rows, chunk.rows - row);
    return chunk;
}

static bool carry(struct lane *lane, const struct mc_copy *chunk)
{
    const struct mc_relay *relay = lane->relay;
    struct slot *slot = &lane->slots[lane->turns++ % SLOTS];
    struct mc_copy pinned = chunk->is_pinned ? *chunk : mc_through_pinned(chunk, slot->bytes);
    if (relay->direction == MC_TO_DEVICE) {
        if (slot->event && !TRY(await, slot->event))
            return false;
        /* The link reads faster from the caches, unless a download is filling them too. */
        mc_copy_rows(&pinned, chunk, downloads_under_way > 0);
        return TRY(upload, &pinned) && TRY(record, chunk->queue, &slot->event);
    }
    if (!TRY(download, &pinned) || !TRY(record, chunk->queue, &slot->event) ||
        !TRY(await, slot->event))
        return false;
    if (!chunk->is_pinned)
        mc_copy_rows(chunk, &pinned, true);
    return true;
}

/* ---- The team. These hold its lock, and give it up while they work. */

static void open_batch(struct mc_relay *relay, struct batch *batch)
{
    batch->state = OPENING;
    pthread_mutex_unlock(&relay->lock);
    bool is_well = (relay->direction == MC_TO_DEVICE || TRY(await, batch->gate)) &&
                   mc_start_interval(batch->interval) == MC_OK;
    pthread_mutex_lock(&relay->lock);
    relay->has_failed |= !is_well;
    batch->state = OPEN;
    pthread_cond_broadcast(&relay->has_work);
    pthread_cond_signal(&relay->has_progress);
}

static void carry_next(struct lane *lane, struct batch *batch)
{
    struct mc_relay *relay = lane->relay;
    struct mc_copy chunk = chunk_of(batch, batch->taken++);
    pthread_mutex_unlock(&relay->lock);
    bool is_well = carry(lane, &chunk);
    pthread_mutex_lock(&relay->lock);
    relay->has_failed |= !is_well;
    if (++batch->done < batch->chunks)
        return;
    downloads_under_way -= relay->direction == MC_TO_HOST;
    relay->has_failed |= mc_stop_interval(batch->interval) != MC_OK;
    pthread_cond_signal(&relay->has_progress);
}

/* Does one piece of work for a ticket up to `last`. Returns false if there is none just now. */
static bool work(struct lane *lane, long last)
{
    struct mc_relay *relay = lane->relay;
    for (long ticket = relay->finished + 1; ticket <= last; ticket++) {
        struct batch *batch = &relay->batches[ticket % MOST_BATCHES];
        if (batch->taken == batch->chunks)
            continue;
        if (batch->state == OPENING)
            return false;
        if (batch->state == SHUT)
            open_batch(relay, batch);
        else
            carry_next(lane, batch);
        return true;
    }
    return false;
}

static void *serve(void *own_lane)
{
    struct lane *lane = own_lane;
    struct mc_relay *relay = lane->relay;
    pthread_mutex_lock(&relay->lock);
    for (;;)
        if (!work(lane, relay->begun))
            pthread_cond_wait(&relay->has_work, &relay->lock);
    return NULL;
}

/* ---- Its users */

/* Some cores are left for the other direction. */
int mc_count_lanes(enum mc_direction direction)
{
    cpu_set_t cores;
    /* It fails where there are more than the set can hold. */
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
    int lanes = (int)mc_min(count * 3 / 4, MOST_LANES);
    return (int)mc_max(direction == MC_TO_HOST ? lanes * 2 / 3 : lanes, 2);
}

/* If a thread cannot be started, the others do its share. */
static struct mc_relay *create(struct mc_device *device, enum mc_direction direction)
{
    int lanes = mc_count_lanes(direction);
    void *pinned;
    if (!MC_DEVICE_DO(device, allocate_pinned, (long)lanes * SLOTS * SLOT_BYTES, &pinned))
        return NULL;
    struct mc_relay *relay = mc_allocate(sizeof *relay);
    *relay = (struct mc_relay){.device = device,
                               .direction = direction,
                               .lane_count = lanes,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .has_work = PTHREAD_COND_INITIALIZER,
                               .has_progress = PTHREAD_COND_INITIALIZER};
    for (long l = 0; l < lanes; l++) {
        relay->lanes[l].relay = relay;
        for (int s = 0; s < SLOTS; s++)
            relay->lanes[l].slots[s].bytes = (char *)pinned + (l * SLOTS + s) * SLOT_BYTES;
        pthread_t thread;
        if (l > 0 && mc_create_own_thread(&thread, serve, &relay->lanes[l]))
            pthread_detach(thread);
    }
    return relay;
}

struct mc_relay *mc_relay_of(struct mc_device *device, enum mc_direction direction)
{
    static struct mc_relay *relays[MC_MAX_DEVICES][2];
    static bool was_tried[MC_MAX_DEVICES][2];
    int number = mc_device_number(device);
    if (!was_tried[number][direction])
        relays[number][direction] = create(device, direction);
    was_tried[number][direction] = true;
    return relays[number][direction];
}

long mc_begin_relay(struct mc_relay *relay, const struct mc_copy *copy)
{
    long ticket = relay->begun + 1;
    mc_finish_relay(relay, ticket - MOST_BATCHES);
    struct batch *batch = &relay->batches[ticket % MOST_BATCHES];
    *batch = (struct batch){.copy = *copy, .gate = batch->gate};
    if (relay->direction == MC_TO_HOST) {
        MC_DEVICE_DO(relay->device, record, copy->queue, &batch->gate);
        batch->copy.queue = MC_DOWNLOAD_QUEUE;
        downloads_under_way++;
    }
    batch->interval = mc_copy_interval(relay->device, relay->direction, &batch->copy);
    cut(batch, relay->lane_count);
    pthread_mutex_lock(&relay->lock);
    relay->begun = ticket;
    pthread_cond_signal(&relay->has_work);
    pthread_mutex_unlock(&relay->lock);
    return ticket;
}

void mc_finish_relay(struct mc_relay *relay, long ticket)
{
    while (relay->finished < ticket) {
        const struct batch *batch = &relay->batches[(relay->finished + 1) % MOST_BATCHES];
        pthread_mutex_lock(&relay->lock);
        while (batch->done < batch->chunks)
            if (!work(&relay->lanes[0], ticket))
                pthread_cond_wait(&relay->has_progress, &relay->lock);
        relay->finished++;
        bool has_failed = relay->has_failed;
        pthread_mutex_unlock(&relay->lock);
        mc_require(relay->device, has_failed ? MC_FAILED : MC_OK);
        mc_keep_interval(batch->interval);
    }
}
