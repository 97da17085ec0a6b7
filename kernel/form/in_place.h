/* Updates in place. In r[i][j] = v[i][j] - ..., v is read only where the same statement writes the
 * same element of r, its overwriter. A caller may well pass one array for both. The two then act as
 * that one array, which keeps to its own elements just as r does, so loops that sink without the
 * overlap also sink with it. */
#ifndef KERNEL_FORM_IN_PLACE_H
#define KERNEL_FORM_IN_PLACE_H

#include "analysis/access.h"

/* Sets the `overwriter` of each array that has one. */
void find_overwriters(const struct accesses *accesses);

#endif
