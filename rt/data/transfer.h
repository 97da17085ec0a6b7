/* Copies between host and device. A call to a driver costs as much as moving tens of kilobytes, so
 * copies are queued, and small ones that lie close together or at even distances on the device
 * (the rows of a table, a column) then travel as one. */
#ifndef RT_DATA_TRANSFER_H
#define RT_DATA_TRANSFER_H

#include "rt/data/buffer.h"
#include "rt/queues/copies.h"

struct mc_piece {
    struct mc_buffer *buffer;
    long offset, bytes;
    char *host;
    long padding; /* The bytes after it in the buffer that belong to nothing. */
};

/* The pieces of one direction must not overlap, and must stay valid until the flush. Bytes
 * pass between devices through the host, so a flush of uploads flushes downloads first. */
void mc_queue_transfer(enum mc_direction direction, struct mc_piece piece);
void mc_flush_transfers(enum mc_direction direction);

/* One copy, at once. */
void mc_transfer_now(enum mc_direction direction, struct mc_piece piece);

/* Between two buffers of one device. */
void mc_copy_within(struct mc_buffer *to, long to_offset, struct mc_buffer *from, long from_offset,
                    long bytes);

#endif
