/* For each piece in turn, this thread uploads its windows and starts its kernel. Its downloads
 * follow in the background. A slot is used again only after the kernel and the download that last
 * used it, and a window that clashes with one on its way home goes up only after that. */
#include "rt/stream/pipeline.h"

#include <string.h>

#include "rt/data/eviction.h"
#include "rt/data/mirror.h"
#include "rt/job/table.h"
#include "rt/launch/part.h"
#include "rt/queues/copies.h"
#include "rt/queues/events.h"
#include "rt/queues/pins.h"
#include "rt/session/session.h"
#include "rt/stream/rows.h"
#include "rt/stream/window.h"

/* With two, one piece's blocks fill the units that the last blocks of another leave idle. */
enum { KERNEL_QUEUES = 2 };

struct slot {
    struct mc_buffer *buffer;
    struct mc_window window;
    struct mc_event used[KERNEL_QUEUES];
    long ticket;
};

/* What the pipeline keeps for each array. Only a leader has slots. */
struct lane {
    struct slot slots[MC_MOST_SLOTS], *current;
    struct mc_gathered gathered;
    struct mc_location location;
    union {
        int narrow;
        long wide;
    } pitch;
};

struct pipeline {
    const struct mc_plan *plan;
    struct mc_device *device;
    struct mc_run run; /* Of the arrays that stay. */
    int kernel, array_count;
    bool is_serial;
    int kernel_queues;
    struct lane *lanes;
};

#define EACH_STREAMED(a, pipeline)                    \
    for (int a = 0; a < (pipeline)->array_count; a++) \
        if ((pipeline)->plan->rooms[a].slots)

static bool is_streamed(const struct mc_plan *plan, int array)
{
    return plan->rooms[plan->bundles[array].leader].slots;
}

/* ---- One piece */

static void send(struct pipeline *pipeline, const struct mc_job *piece, int leader, int queue)
{
    struct lane *lane = &pipeline->lanes[leader];
    struct slot *slot = lane->current;
    for (int q = 0; q < pipeline->kernel_queues; q++)
        mc_follow_event(pipeline->device, queue, slot->used[q]);
    if (piece->regions[leader].table) {
        lane->location = mc_send_rows(piece, leader, &lane->gathered, slot->buffer, queue);
        return;
    }
    struct mc_window window = mc_window_of(piece, pipeline->plan->bundles, leader);
    for (struct slot *other = lane->slots; other < lane->slots + MC_MOST_SLOTS; other++)
        if (other == slot ? mc_rectangle_bytes(window.sent) > 0
                          : mc_windows_clash(&window, &other->window))
            mc_finish_download(pipeline->device, other->ticket);
    slot->window = window;
    mc_send_window(&window, slot->buffer, queue);
}

/* Tells the piece where an array is. A packed panel gives the kernel another pitch. */
static void locate(struct pipeline *pipeline, struct mc_job *piece, int array,
                   struct mc_value *values)
{
    struct mc_region *region = &piece->regions[array];
    struct lane *lane = &pipeline->lanes[array];
    if (!is_streamed(pipeline->plan, array)) {
        *region = pipeline->run.job->regions[array];
        return;
    }
    const struct slot *slot = pipeline->lanes[pipeline->plan->bundles[array].leader].current;
    region->location = &lane->location;
    if (!region->table)
        lane->location = mc_location_in(&slot->window, slot->buffer, region->pointer);
    if (!slot->window.pitch)
        return;
    struct mc_value *value = &values[piece->launch->arrays[array].pitch_value];
    long elements =
        slot->window.packed_pitch / (slot->window.pitch / mc_pitch_elements(piece->launch, array));
    if (value->size == sizeof(int))
        lane->pitch.narrow = (int)elements;
    else
        lane->pitch.wide = elements;
    value->bytes = &lane->pitch;
}

static void start_kernel(struct pipeline *pipeline, struct mc_job *piece, int queue)
{
    struct mc_value values[piece->launch->value_count + 1];
    for (int v = 0; v < piece->launch->value_count; v++)
        values[v] = piece->launch->values[v];
    struct mc_region regions[pipeline->array_count + 1];
    memcpy(regions, piece->regions, pipeline->array_count * sizeof *regions);
    struct mc_launch launch = *piece->launch;
    struct mc_job located = {.launch = piece->launch, .device = piece->device, .regions = regions};
    for (int a = 0; a < pipeline->array_count; a++)
        locate(pipeline, &located, a, values);
    launch.values = values;
    located.launch = &launch;

    struct mc_run run = pipeline->run;
    run.job = &located;
    run.queue = queue;
    run.shape.levels = mc_levels_of(&launch, pipeline->kernel);
    mc_start_slices(&run);
}

static void bring_home(struct pipeline *pipeline, const struct mc_job *piece, int leader, int queue)
{
    struct lane *lane = &pipeline->lanes[leader];
    struct slot *slot = lane->current;
    if (piece->regions[leader].table) {
        mc_return_rows(piece, leader, &lane->gathered, slot->buffer, queue);
        return;
    }
    slot->ticket = mc_return_window(&slot->window, slot->buffer, queue, piece,
                                    pipeline->plan->bundles, leader);
    if (pipeline->is_serial)
        mc_finish_download(pipeline->device, slot->ticket);
}

static void run_piece(struct pipeline *pipeline, long index)
{
    const struct mc_plan *plan = pipeline->plan;
    struct mc_device *device = pipeline->device;
    struct mc_job *piece = mc_piece_at(plan, index, false);
    int queue = (int)(index % pipeline->kernel_queues);
    int upload_queue = pipeline->is_serial ? queue : MC_UPLOAD_QUEUE;
    EACH_STREAMED (a, pipeline) {
        pipeline->lanes[a].current = &pipeline->lanes[a].slots[index % plan->rooms[a].slots];
        if (!plan->rooms[a].is_panel)
            send(pipeline, piece, a, upload_queue);
    }
    /* A new panel must wait for the kernels that use the last, so it goes after the others. */
    EACH_STREAMED (a, pipeline)
        if (plan->rooms[a].is_panel && index % mc_pieces_along(plan, MC_INNER) == 0)
            send(pipeline, piece, a, upload_queue);
    EACH_STREAMED (a, pipeline)
        mc_finish_download(device, pipeline->lanes[a].current->ticket);

    mc_follow_event(device, queue, mc_mark_queue(device, upload_queue));
    start_kernel(pipeline, piece, queue);
    struct mc_event done = mc_mark_queue(device, queue);
    EACH_STREAMED (a, pipeline) {
        pipeline->lanes[a].current->used[queue] = done;
        if (plan->bundles[a].is_written)
            bring_home(pipeline, piece, a, queue);
    }
    if (pipeline->is_serial)
        mc_await_event(device, done);
    mc_free_part(piece);
}

/* ---- Before and after */

/* Kernels may run side by side only if no buffer that they share is written. */
static int count_kernel_queues(const struct pipeline *pipeline)
{
    const struct mc_job *resident = pipeline->run.job;
    const struct mc_loop *loop = resident->launch->loop;
    bool is_alone =
        pipeline->is_serial || loop->prints || pipeline->run.shape.choice->scratch_count;
    for (int a = 0; a < pipeline->array_count; a++)
        is_alone |= !mc_is_empty(resident->regions[a].written);
    return is_alone ? 1 : KERNEL_QUEUES;
}

/* The host's copy of all that is streamed becomes current, and the only one of what is written. */
static void claim_streamed(const struct mc_plan *plan)
{
    const struct mc_job *whole = plan->whole;
    for (int i = 0; i < whole->launch->access_count; i++) {
        const struct mc_access *access = &whole->launch->accesses[i];
        const struct mc_region *region = &whole->regions[access->array];
        enum mc_use use = access->flags & MC_WRITE ? MC_HOST_WRITES : MC_HOST_READS;
        if (!is_streamed(plan, access->array))
            continue;
        for (long r = 0; region->table && r < region->table->rows.count; r++)
            mc_claim(use, region->table->rows.items[r].object.span);
        if (!region->table)
            mc_claim(use, whole->touches[i].span);
    }
    mc_flush_transfers(MC_TO_HOST);
}

/* The whole job, less the arrays that are streamed. */
static struct mc_job *resident_job(const struct mc_plan *plan)
{
    const struct mc_launch *launch = plan->whole->launch;
    struct mc_span box[launch->level_count];
    mc_whole_box(launch, box);
    struct mc_job *job = mc_part_of(plan->whole, box);
    for (int i = 0; i < launch->access_count; i++)
        if (is_streamed(plan, launch->accesses[i].array))
            job->touches[i] = (struct mc_touch){0};
    for (int a = 0; a < launch->array_count; a++)
        if (!is_streamed(plan, a))
            job->regions[a].table = plan->whole->regions[a].table;
    mc_sum_up_regions(job);
    return job;
}

static bool make_slots(struct pipeline *pipeline)
{
    for (int a = 0; a < pipeline->array_count; a++) {
        struct mc_room room = pipeline->plan->rooms[a];
        for (int s = 0; s < room.slots; s++)
            if (!(pipeline->lanes[a].slots[s].buffer = mc_make_room(pipeline->device, room.bytes)))
                return false;
    }
    return true;
}

static void free_lanes(struct pipeline *pipeline)
{
    for (struct lane *lane = pipeline->lanes; lane < pipeline->lanes + pipeline->array_count;
         lane++) {
        for (int s = 0; s < MC_MOST_SLOTS; s++)
            mc_buffer_release(lane->slots[s].buffer);
        mc_free(lane->gathered.sent.items);
        mc_free(lane->gathered.returned.items);
    }
    mc_free(pipeline->lanes);
}

static void run_pieces(struct pipeline *pipeline)
{
    long count = mc_count_pieces(pipeline->plan);
    pipeline->kernel_queues = count_kernel_queues(pipeline);
    EACH_STREAMED (a, pipeline) {
        const struct mc_region *region = &pipeline->plan->whole->regions[a];
        mc_expect_streaming(pipeline->device, region->object, region->span);
    }
    MC_DEVICE_DO(pipeline->device, wait);
    for (long index = 0; index < count; index++)
        run_piece(pipeline, index);
    EACH_STREAMED (a, pipeline)
        for (int s = 0; s < MC_MOST_SLOTS; s++)
            mc_finish_download(pipeline->device, pipeline->lanes[a].slots[s].ticket);
    MC_DEVICE_DO(pipeline->device, wait);
    if (pipeline->run.record)
        pipeline->run.record->pieces += count;
}

enum mc_status mc_run_plan(const struct mc_plan *plan, struct mc_run run, int kernel,
                           struct mc_job *job, struct mc_record **record)
{
    int array_count = job->launch->array_count;
    struct pipeline pipeline = {plan,
                                job->device,
                                run,
                                kernel,
                                array_count,
                                !mc_is_switched_on("MC_PIPELINE", true),
                                .lanes = mc_allocate(array_count * sizeof(struct lane))};
    struct mc_job *resident = resident_job(plan);
    claim_streamed(plan);
    enum mc_status status =
        make_slots(&pipeline) ? mc_begin_run(&pipeline.run, resident, record) : MC_MISSING;
    if (status == MC_OK) {
        run_pieces(&pipeline);
        mc_end_run(&pipeline.run);
        /* A resident array's mirror may have taken in bytes that were streamed. */
        claim_streamed(plan);
    } else if (status == MC_FAILED) {
        mc_refuse(job, "%s", resident->reason);
    }
    free_lanes(&pipeline);
    mc_free_part(resident);
    return status;
}
