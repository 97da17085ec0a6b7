#include "rt/data/relocation.h"

#include "rt/keep/holds.h"

/* A copy within the device that later ones may still extend. It holds a reference to `from`. */
static struct {
    struct mc_buffer *to, *from;
    long to_offset, from_offset, bytes;
} pending;

void mc_finish_moves(void)
{
    if (!pending.from)
        return;
    mc_follow_others();
    mc_copy_within(pending.to, pending.to_offset, pending.from, pending.from_offset, pending.bytes);
    mc_buffer_release(pending.from);
    pending.from = NULL;
}

/* Neighbours that stay neighbours go in one copy. What lies between them is either padding, or a
 * mirror that holds nothing. */
static void carry(const struct mc_mirror *mirror, struct mc_buffer *to, long to_offset)
{
    if (pending.from != mirror->buffer || pending.to != to ||
        mirror->offset - pending.from_offset != to_offset - pending.to_offset) {
        mc_finish_moves();
        pending.to = to;
        pending.to_offset = to_offset;
        pending.from = mirror->buffer;
        pending.from_offset = mirror->offset;
        pending.from->references++;
    }
    pending.bytes = to_offset + mc_length(mirror->window) - pending.to_offset;
}

void mc_move_mirror(struct mc_mirror *mirror, struct mc_span window, struct mc_buffer *buffer,
                    long offset)
{
    if (mirror->has_copy)
        carry(mirror, buffer, offset + (mirror->window.low - window.low));
    buffer->references++;
    mc_buffer_release(mirror->buffer);
    mirror->window = window;
    mirror->buffer = buffer;
    mirror->offset = offset;
    mirror->padding = 0;
    mc_count_move(mirror);
}
