/* Residency: for each device a table, by address, of the objects that have room there.
 *
 * An object has a mirror on each device that has used it. A byte is either dirty in one mirror and
 * current nowhere else, or current on the host and in any number of mirrors. Because the tables
 * work on addresses, aliases, interior pointers and swapped pointers need no analysis.
 * These need the runtime lock, except where they say otherwise. */
#ifndef RT_DATA_MIRROR_H
#define RT_DATA_MIRROR_H

#include "rt/data/transfer.h"
#include "rt/objects/registry.h"
#include "rt/support/tree.h"

struct mc_mirror {
    struct mc_node node; /* The whole object. */
    struct mc_device *device;

    /* The part of the object that has room on the device, and where in the buffer that starts. */
    struct mc_span window;
    struct mc_buffer *buffer;
    long offset, padding;

    struct mc_ranges on_device; /* Current on the device, */
    struct mc_ranges dirty;     /* and of those, the bytes that are stale on the host. */
    bool has_copy, is_newer;    /* Whether each set is counted as not empty. */
    int misses;                 /* Guards that have had work to do here since the last launch. */

    bool is_allocated; /* Its object is on the heap. */
    bool is_row;       /* A table of rows may have recorded where it is and what it holds. */
    bool is_temporary; /* It is dropped when the launch ends. */
    bool is_listed;    /* It is in the table, as a mirror of unknown memory is not. */
    long transient_at; /* The last launch for which it was transient (rt/data/transient.h). */
};

/* These count events, so that a table of rows can tell whether what it recorded still holds. */
extern long mc_row_drops;  /* A row was dropped. */
extern long mc_row_moves;  /* That, or one was moved. */
extern long mc_row_losses; /* That, or part of a row came home or was invalidated. */

static inline void mc_count_move(const struct mc_mirror *mirror)
{
    mc_row_moves += mirror->is_row;
    mc_row_losses += mirror->is_row;
}

/* The mirrors that meet `span`, by device and then by address. Null if there are no more. */
struct mc_mirror *mc_first_mirror(struct mc_span span);
struct mc_mirror *mc_next_mirror(const struct mc_mirror *mirror, struct mc_span span);
#define MC_EACH_MIRROR(mirror, span)                               \
    for (struct mc_mirror *mirror = mc_first_mirror(span); mirror; \
         mirror = mc_next_mirror(mirror, span))

/* The lowest mirror on one device that meets `span`, or null. */
struct mc_mirror *mc_mirror_on(const struct mc_device *device, struct mc_span span);

/* The widest span around `address` that meets no mirror. */
struct mc_span mc_between_mirrors(long address);

/* Finds or makes an object's mirror, and keeps it from eviction during this launch. */
struct mc_mirror *mc_mirror_of(struct mc_device *device, struct mc_object object);
/* Returns it, marked as used by this launch, as mc_mirror_of does. */
struct mc_mirror *mc_mirror_in_use(struct mc_mirror *mirror);
/* A mirror of unknown memory, for this launch alone. */
struct mc_mirror *mc_temporary_mirror(struct mc_device *device, struct mc_span span);

static inline long mc_device_offset(const struct mc_mirror *mirror, long address)
{
    return mirror->offset + (address - mirror->window.low);
}

/* While the parts of a shared loop are being started, all that they write; else null. There the
 * mirrors of one object leave each other alone, and rt/share/footprint.h keeps them right. */
extern const struct mc_ranges *mc_shared_writes;

/* The first two only queue their copies (rt/data/transfer.h). An upload fetches what other devices
 * have written, and a write makes their copies stale. */
void mc_mirror_upload(struct mc_mirror *mirror, struct mc_span span);
void mc_mirror_download(struct mc_mirror *mirror, struct mc_span span);
void mc_mirror_written(struct mc_mirror *mirror, struct mc_span span); /* By a kernel. */
void mc_mirror_invalidate(struct mc_mirror *mirror, struct mc_span span);

/* The bytes that must move before the host uses them in that way. */
static inline const struct mc_ranges *mc_blocking_bytes(const struct mc_mirror *mirror,
                                                        enum mc_use use)
{
    return use == MC_HOST_READS ? &mirror->dirty : &mirror->on_device;
}

bool mc_has_blocking_bytes(enum mc_use use, struct mc_span span); /* In any mirror. */
/* The widest span around `address` that is free of such bytes, in its object or between two. */
struct mc_span mc_clear_around(enum mc_use use, long address);

/* Queues what the host needs before it uses `span` in that way, in every mirror that it meets. */
void mc_claim(enum mc_use use, struct mc_span span);

/* Frees a mirror, and loses whatever is current only there. */
void mc_drop_mirror(struct mc_mirror *mirror);
void mc_drop_temporaries(void);

/* Finishes downloads, tells guards what is resident now, and gives up the runtime lock. */
void mc_settle_and_unlock(void);

/* In a forked child: forgets everything, without a word to the devices. */
void mc_abandon_mirrors(void);

/* ---- Called without the lock */

/* May say yes in error, but never no. */
bool mc_may_have_mirror(struct mc_span object);
/* Between a change of 1 and one of -1, that says yes, so that the object's end is noticed. */
void mc_watch_object(struct mc_span object, int change);

#endif
