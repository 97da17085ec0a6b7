/* A matrix that is multiplied by itself, as in a[i][k] * a[j][k], is read in two panels that move
 * apart. Each gets its own pointer to it, so that a piece of the loop needs room for its two panels
 * and not for all that lies between them. Nothing writes the matrix, so both read the same. */
#ifndef KERNEL_FORM_STREAMING_PANELS_H
#define KERNEL_FORM_STREAMING_PANELS_H

#include "analysis/access.h"

/* Adds the second pointers to the loop. Returns its accesses after that. */
const struct accesses *separate_panels(struct ir_loop *loop, const struct accesses *accesses);

#endif
