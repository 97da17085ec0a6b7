/* Transient spans: memory that goes to the device for one launch, and of which nothing stays there.
 *
 * That is all unknown or transient memory, and also, while other host threads run, any span that a
 * loop touches only in part: the rest may be theirs. A copy of what was sent is kept, and only the
 * bytes that the loop changed are written back. So this never undoes another thread's write, and
 * never writes to a page that the loop left alone. */
#ifndef RT_DATA_TRANSIENT_H
#define RT_DATA_TRANSIENT_H

#include "rt/data/mirror.h"

enum mc_transient_use {
    MC_TRANSIENT_READ,
    MC_TRANSIENT_WRITE,
    MC_TRANSIENT_OVERWRITE /* Every byte is written, and none is read. */
};

/* Bytes that a library may write at any moment, such as those of a receive that has been posted.
 * They are always transient, since a loop's span may have them in its gaps. */
extern struct mc_ranges mc_in_flight;

void mc_add_transient(struct mc_mirror *mirror, struct mc_span span, enum mc_transient_use use);
/* Before the kernels: queues the uploads of all that have been added. */
void mc_send_transients(void);
/* After the kernels: brings home what they have changed, and forgets the spans. */
void mc_fetch_transients(void);

/* Stores in `span` only those bytes of `after` that differ from `before`. */
void mc_write_changes(struct mc_span span, const char *before, const char *after);

#endif
