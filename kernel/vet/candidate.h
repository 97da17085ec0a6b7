/* The loops that are being vetted, and the steps that are applied to each. */
#ifndef KERNEL_VET_CANDIDATE_H
#define KERNEL_VET_CANDIDATE_H

#include "analysis/access.h"
#include "analysis/nest.h"
#include "parser/parser.h"

/* A loop that may run in parallel. Its directive covers that one loop, and has an explicit claim.
 */
struct candidate {
    struct directive *directive;
    bool is_attached;  /* The directive is in the tree, so the loop counts as annotated. */
    const char *fault; /* Why it stays serial, or null. */
    struct loc fault_loc;
};

struct vetting {
    struct unit *unit;
    VEC(struct candidate *) candidates;
    struct table by_loop; /* From a STMT_FOR to its candidate. */
    int rejections;
    struct nest_cache nests; /* Cleared whenever a directive is attached or detached. */
};

/* Tries an attached candidate as an outermost loop. Rejects it, or loops inside it, or neither. */
void try_candidate(struct vetting *vetting, struct candidate *candidate);

/* Puts an atomic directive before each update, by this loop, of an element that data choose. */
void make_scatters_atomic(struct vetting *vetting, const struct directive *loop,
                          const struct accesses *accesses);

/* Gives a loop what the constructs around it say of their loops. */
void inherit_from_regions(const struct unit *unit, struct directive *loop);

/* Gives a loop the condition, reductions and extents of a construct whose `scope` holds it. */
void inherit_clauses(struct arena *arena, struct directive *loop, const struct directive *from,
                     const struct stmt *scope);

static inline bool same_loc(struct loc a, struct loc b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

#endif
