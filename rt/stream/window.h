/* A window: what one piece needs of one bundle, and how that lies in a buffer.
 *
 * It is one stretch of bytes; or, for an array with a pitch, the same columns of several rows,
 * packed together. Either way an address on the device equals the host's modulo 16. */
#ifndef RT_STREAM_WINDOW_H
#define RT_STREAM_WINDOW_H

#include "rt/data/buffer.h"
#include "rt/stream/bundle.h"

/* The bytes at base + row * pitch + column. A stretch has only row 0, and its base is 0. */
struct mc_rectangle {
    struct mc_span rows, columns;
};

struct mc_window {
    long base, pitch, packed_pitch; /* The pitches are 0 for a stretch. */
    struct mc_rectangle all, sent, written;
    struct mc_span hull, written_hull; /* A rectangle's corners may lie outside these. */
    /* Only the bytes that it writes come home. Otherwise their gaps do too, and go up first. */
    bool is_exact;
    bool is_disputed; /* What comes home may include bytes that another piece writes. */
    long bytes;       /* Of its buffer. */
};

struct mc_window mc_window_of(const struct mc_job *part, const struct mc_bundle *bundles,
                              int leader);

long mc_rectangle_bytes(struct mc_rectangle rectangle);

/* Whether one window may bring home bytes that the other's piece writes. */
bool mc_windows_clash(const struct mc_window *a, const struct mc_window *b);

struct mc_location mc_location_in(const struct mc_window *window, struct mc_buffer *buffer,
                                  long pointer);

void mc_send_window(const struct mc_window *window, const struct mc_buffer *buffer, int queue);
/* Starts its downloads, and returns the last ticket (rt/queues/copies.h). */
long mc_return_window(const struct mc_window *window, const struct mc_buffer *buffer, int queue,
                      const struct mc_job *part, const struct mc_bundle *bundles, int leader);

/* The elements in a pitch, as the kernel takes them. */
long mc_pitch_elements(const struct mc_launch *launch, int array);

#endif
