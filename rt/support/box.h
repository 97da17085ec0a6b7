/* Strided boxes of bytes, in a form where their hull and their gaps are plain to see. */
#ifndef RT_SUPPORT_BOX_H
#define RT_SUPPORT_BOX_H

#include "rt/support/ranges.h"

enum { MC_BOX_DIMENSIONS = 8 };

/* Pieces of `size` bytes, the first at hull.low. Strides are positive and ascend, and dimensions
 * that leave no gap are merged into `size`. Numbers saturate at MC_FAR, so any input will do. */
struct mc_box {
    struct mc_span hull;
    long size;
    struct mc_extent dimensions[MC_BOX_DIMENSIONS];
    int dimension_count;
    bool is_vague; /* It saturated or has too many dimensions, so only its hull has meaning. */
};

void mc_box_begin(struct mc_box *box, long base, long offset, long size);
void mc_box_add(struct mc_box *box, long stride, long count);
void mc_box_finish(struct mc_box *box);

/* The box of all iterations of an access, through a pointer that holds `base`. */
void mc_box_of_access(struct mc_box *box, const struct mc_launch *launch,
                      const struct mc_access *access, long base);

static inline bool mc_box_is_dense(const struct mc_box *box)
{
    return !box->is_vague && box->dimension_count == 0;
}

/* Saturates at MC_FAR. For numbers that are not negative. */
static inline long mc_product(long a, long b)
{
    long product;
    return __builtin_mul_overflow(a, b, &product) ? MC_FAR : mc_min(product, MC_FAR);
}

#endif
