/* The search for a staged plan: over block shapes, register tiles and chunks, by the cost model. */
#ifndef KERNEL_PLAN_STAGING_SEARCH_H
#define KERNEL_PLAN_STAGING_SEARCH_H

#include "kernel/plan/planner.h"
#include "kernel/plan/staging/sites.h"

/* On the blocks that a search may choose: their threads, and the iterations that they cover. */
struct limits {
    int threads;
    int64_t max_iterations;
};

struct search {
    const struct planner *planner;
    struct sites sites;
    const stage_list *tried; /* One of the two lists. */
    struct limits limits;
    struct plan best;
    double best_cost;
};

/* Each sets search->best, or returns false if nothing fits in shared memory. Tiles are swapped only
 * if they do not fit whole. */
bool search_within(struct search *search, struct limits limits);
bool search_largest(struct search *search);

/* Sets the plan's axes. */
void shape_register_tile(struct plan *plan, const stage_list *sites, const int shape[AXES],
                         const int copies[AXES]);
/* Whether a thread's copies fit in that many registers, and in the instruction cache. */
bool copies_fit(const struct plan *plan, const struct stage *site, int words);

/* The iterations that one block covers. */
int64_t block_iterations(const struct plan *plan);

#endif
