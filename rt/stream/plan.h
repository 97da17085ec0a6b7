/* A plan for streaming says where a loop is cut, and what room each bundle gets on the device.
 * Finding one is arithmetic alone: it moves no data. */
#ifndef RT_STREAM_PLAN_H
#define RT_STREAM_PLAN_H

#include "rt/launch/shape.h"
#include "rt/stream/bundle.h"

enum { MC_OUTER, MC_INNER, MC_CUTS };
enum { MC_MOST_SLOTS = 3 }; /* For an upload, a kernel and a download at once. */

/* Pieces have `count` iterations of that level of the kernel's grid; -1 cuts none. */
struct mc_piece_cut {
    int level;
    long count;
};

struct mc_room {
    int slots;     /* Buffers that pieces take in turn; 0 if it stays on the device, whole. */
    long bytes;    /* Of each. */
    bool is_panel; /* It changes only with the outer cut, so a piece may find it there. */
};

struct mc_need {
    long bytes;
    int culprit; /* An array that cannot be cut, and takes over half of them; or -1. */
};

struct mc_plan {
    const struct mc_job *whole; /* By the kernel's grid, less its lead. */
    const struct mc_bundle *bundles;
    const struct mc_shape *shape;
    bool is_plain;  /* Its kernel assumes no alignment, so a piece may start anywhere. */
    bool overlaps;  /* Bundles get slots enough for their copies to overlap the kernels. */
    long workspace; /* The kernel's own bytes. */

    struct mc_piece_cut cuts[MC_CUTS];
    struct mc_room *rooms; /* One for each array, of which leaders' count. */
    struct mc_need need;
    double cost;
};

static inline struct mc_need mc_lesser_need(struct mc_need a, struct mc_need b)
{
    return b.bytes < a.bytes ? b : a;
}

/* Fills in a plan from `cuts` on: the fastest that needs at most `budget` bytes. Where there is
 * none it returns false, and `need` is the least that any has. */
bool mc_find_plan(struct mc_plan *plan, long budget, int units);

long mc_count_pieces(const struct mc_plan *plan);
long mc_pieces_along(const struct mc_plan *plan, int cut);

/* In the order in which they run. It has the whole job's tables, and is freed as a part. */
struct mc_job *mc_piece_at(const struct mc_plan *plan, long index, bool is_estimate);

#endif
