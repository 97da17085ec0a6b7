/* Residency: one table, by address, of the objects that have room on the device.
 *
 * Each byte of a mirror is current on the host, on the device, or on both. Because the table works
 * on addresses, aliases, interior pointers and swapped pointers need no analysis.
 * These need the runtime lock, except where they say otherwise. */
#ifndef RT_MIRROR_H
#define RT_MIRROR_H

#include "rt/objects.h"
#include "rt/transfer.h"
#include "rt/tree.h"

struct mc_mirror {
    struct mc_node node; /* The whole object. */

    /* The part of the object that has room on the device, and where in the buffer that starts. */
    struct mc_span window;
    struct mc_buffer *buffer;
    long offset, padding;

    struct mc_ranges on_device; /* Current on the device, */
    struct mc_ranges dirty;     /* and of those, the bytes that are stale on the host. */
    bool has_copy, is_newer;    /* Whether each set is counted as not empty. */
    int misses;                 /* Guards that have had work to do here since the last launch. */

    bool is_row;     /* A table of rows may have recorded where it is and what it holds. */
    bool is_visitor; /* It is dropped when the launch ends. */
    bool is_listed;  /* It is in the table, as a mirror of unknown memory is not. */
    long lent_at;    /* The last launch that borrowed from it (rt/loans.h). */
};

/* These count events, so that what was learnt before one of them can be seen to be old. */
extern long mc_row_moves;  /* A row was moved or dropped. */
extern long mc_row_losses; /* That, or part of a row came home or was distrusted. */

/* The lowest mirror that meets `span`, and the one after a mirror. Null if there is none. */
struct mc_mirror *mc_first_mirror(struct mc_span span);
struct mc_mirror *mc_next_mirror(const struct mc_mirror *mirror, struct mc_span span);
#define MC_EACH_MIRROR(mirror, span)                               \
    for (struct mc_mirror *mirror = mc_first_mirror(span); mirror; \
         mirror = mc_next_mirror(mirror, span))

/* The widest span around `address` that meets no mirror. */
struct mc_span mc_between_mirrors(long address);

/* Finds or makes an object's mirror, and keeps it from eviction during this launch. */
struct mc_mirror *mc_mirror_of(struct mc_object object);
/* A mirror of unknown memory, for this launch alone. */
struct mc_mirror *mc_visitor_of(struct mc_span span);

/* As mc_buffer_create, but evicts the least recently used mirrors to make room. */
struct mc_buffer *mc_make_room(long bytes);

/* Gives a mirror a new place, with a window that covers its old one, and carries its contents
 * along. Mirrors that go to one buffer must come in the order of their offsets, and then
 * mc_finish_moves. */
void mc_move_mirror(struct mc_mirror *mirror, struct mc_span window, struct mc_buffer *buffer,
                    long offset);
void mc_finish_moves(void);

static inline long mc_device_offset(const struct mc_mirror *mirror, long address)
{
    return mirror->offset + (address - mirror->window.low);
}

/* The first two only queue their copies (rt/transfer.h). */
void mc_mirror_upload(struct mc_mirror *mirror, struct mc_span span);
void mc_mirror_download(struct mc_mirror *mirror, struct mc_span span);
void mc_mirror_written(struct mc_mirror *mirror, struct mc_span span); /* By a kernel. */
void mc_mirror_distrust(struct mc_mirror *mirror, struct mc_span span);

/* Queues what the host needs before it uses `span` in that way, in every mirror that it meets. */
void mc_claim(enum mc_use use, struct mc_span span);

void mc_drop_visitors(void);
/* Brings home all that the mirrors meeting `span` hold, and drops them. */
void mc_evict(struct mc_span span);

/* Finishes downloads, tells guards what is resident now, and gives up the runtime lock. */
void mc_settle_and_unlock(void);

/* In a forked child: forgets everything, without a word to the device. */
void mc_abandon_mirrors(void);

/* ---- Called without the lock */

/* May say yes in error, but never no. */
bool mc_may_have_mirror(struct mc_span object);
/* Drops an object's mirror, contents and all. It is cheap for an object that has none. */
void mc_object_ended(struct mc_span object);
/* Drops every mirror that meets `span`. What they hold outside it comes home in any case. */
void mc_range_ended(struct mc_span span, bool keep_contents);

#endif
