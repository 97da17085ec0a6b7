#include "rt/data/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "rt/session/session.h"

enum {
    STAGING_BYTES = 4 << 20,
    LARGEST_STAGED = 256 << 10, /* A larger piece is worth a call of its own. */
    WIDEST_GAP = 256,           /* A download carries gaps up to this along. */
    LONGEST_PERIOD = 8,         /* How many interleaved columns are told apart. */
};

static MC_LIST(struct mc_piece) queues[2];

static char *staging(void)
{
    static char *bytes;
    if (!bytes)
        bytes = mc_allocate(STAGING_BYTES);
    return bytes;
}

static void move(enum mc_direction direction, struct mc_buffer *buffer, struct mc_copy copy)
{
    struct mc_span span = {copy.offset, copy.offset + (copy.rows - 1) * copy.pitch + copy.bytes};
    struct mc_task task = {
        .device = buffer->device,
        .kind = direction == MC_TO_DEVICE ? MC_TASK_UPLOAD : MC_TASK_DOWNLOAD,
        .is_long = copy.bytes * copy.rows > LARGEST_STAGED,
        .uses = &(struct mc_task_use){&buffer->history, span, direction == MC_TO_DEVICE},
        .use_count = 1};
    copy.queue = mc_begin_task(&task);
    if (direction == MC_TO_HOST) {
        mc_download(task.device, &copy);
    } else {
        mc_upload(task.device, &copy);
        mc_end_task(&task);
    }
}

void mc_transfer_now(enum mc_direction direction, struct mc_piece piece)
{
    move(direction, piece.buffer,
         (struct mc_copy){piece.buffer->memory, piece.offset, piece.bytes, .rows = 1,
                          .host = piece.host});
}

void mc_copy_within(struct mc_buffer *to, long to_offset, struct mc_buffer *from, long from_offset,
                    long bytes)
{
    struct mc_task_use uses[] = {{&to->history, {to_offset, to_offset + bytes}, true},
                                 {&from->history, {from_offset, from_offset + bytes}, false}};
    struct mc_task task = {to->device, MC_TASK_COMPUTE, .uses = uses, .use_count = MC_COUNT(uses)};
    int queue = mc_begin_task(&task);
    MC_DEVICE_DO(task.device, copy, queue, to->memory, to_offset, from->memory, from_offset, bytes);
    mc_end_task(&task);
}

/* Moves every `period`th of the pieces through the staging area, and marks them done by a size of
 * zero. With a pitch they are packed there; without, they lie as they do on the device. */
static void move_staged(enum mc_direction direction, struct mc_piece *pieces, long count,
                        long period, long pitch)
{
    const struct mc_piece first = pieces[0], last = pieces[(count - 1) * period];
    struct mc_copy copy = {.memory = first.buffer->memory,
                           .offset = first.offset,
                           .bytes = pitch ? first.bytes : last.offset + last.bytes - first.offset,
                           .rows = pitch ? count : 1,
                           .pitch = pitch,
                           .host = staging()};
    if (direction == MC_TO_HOST)
        move(direction, first.buffer, copy);
    for (long i = 0; i < count; i++) {
        struct mc_piece *piece = &pieces[i * period];
        char *staged = staging() + (pitch ? i * first.bytes : piece->offset - first.offset);
        if (direction == MC_TO_HOST) {
            memcpy(piece->host, staged, piece->bytes);
        } else {
            mc_begin_loose_reads();
            memcpy(staged, piece->host, piece->bytes);
            mc_end_loose_reads();
        }
        piece->bytes = 0;
    }
    if (direction == MC_TO_DEVICE)
        move(direction, first.buffer, copy);
}

/* How many pieces from the first lie close enough to move as one stretch. An upload may fill only
 * padding, since anything else between them may be newer on the device. */
static long count_neighbours(enum mc_direction direction, const struct mc_piece *pieces, long count)
{
    long length = 1;
    for (; length < count; length++) {
        const struct mc_piece *before = &pieces[length - 1], *next = &pieces[length];
        long gap = next->offset - before->offset - before->bytes;
        if (next->buffer != before->buffer || !next->bytes || next->bytes > LARGEST_STAGED ||
            gap > (direction == MC_TO_HOST ? WIDEST_GAP : before->padding) ||
            next->offset + next->bytes - pieces->offset > STAGING_BYTES)
            break;
    }
    return length;
}

/* How many of every `period`th piece are of one size and evenly spaced. Some drivers want a whole
 * pitch after the last row to lie in the buffer. */
static long count_rows(const struct mc_piece *pieces, long count, long period)
{
    long pitch = pieces[period].offset - pieces->offset, rows = 1;
    for (; rows * period < count && (rows + 1) * pieces->bytes <= STAGING_BYTES; rows++) {
        const struct mc_piece *next = &pieces[rows * period];
        if (next->buffer != pieces->buffer || next->bytes != pieces->bytes ||
            pitch > MC_WIDEST_PITCH || next->offset != pieces->offset + rows * pitch ||
            next->offset + pitch > next->buffer->bytes)
            break;
    }
    return rows;
}

/* Moves the first piece, and any later ones that can travel with it. */
static void move_first(enum mc_direction direction, struct mc_piece *pieces, long count)
{
    long best = 1, period = 1, pitch = 0;
    if (pieces->bytes <= LARGEST_STAGED) {
        best = count_neighbours(direction, pieces, count);
        for (long tried = 1; tried <= LONGEST_PERIOD && tried < count; tried++) {
            long rows = count_rows(pieces, count, tried);
            if (rows > best && rows > 2) {
                best = rows;
                period = tried;
                pitch = pieces[period].offset - pieces->offset;
            }
        }
    }
    if (best > 1)
        move_staged(direction, pieces, best, period, pitch);
    else
        mc_transfer_now(direction, *pieces);
}

static int by_place(const void *left, const void *right)
{
    const struct mc_piece *a = left, *b = right;
    if (a->buffer != b->buffer)
        return mc_compare(mc_address(a->buffer), mc_address(b->buffer));
    return mc_compare(a->offset, b->offset);
}

void mc_queue_transfer(enum mc_direction direction, struct mc_piece piece)
{
    MC_PUSH(queues[direction], piece);
}

void mc_flush_transfers(enum mc_direction direction)
{
    if (direction == MC_TO_DEVICE)
        mc_flush_transfers(MC_TO_HOST);
    struct mc_piece *pieces = queues[direction].items;
    long count = queues[direction].count;
    if (count > 1)
        qsort(pieces, count, sizeof *pieces, by_place);
    for (long i = 0; i < count; i++)
        if (pieces[i].bytes)
            move_first(direction, pieces + i, count - i);
    queues[direction].count = 0;
}
