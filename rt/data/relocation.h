/* Moving mirrors from one buffer of a device to another, as when a window grows or rows are
 * gathered in a pool. These need the runtime lock. */
#ifndef RT_DATA_RELOCATION_H
#define RT_DATA_RELOCATION_H

#include "rt/data/mirror.h"

/* Gives a mirror a new place, with a window that covers its old one, and carries its contents
 * along. Mirrors that go to one buffer must come in the order of their offsets, and then
 * mc_finish_moves. */
void mc_move_mirror(struct mc_mirror *mirror, struct mc_span window, struct mc_buffer *buffer,
                    long offset);
void mc_finish_moves(void);

#endif
