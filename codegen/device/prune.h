/* Removes from a kernel's body what has no effect, of which a device's compiler would warn:
 * statements that cannot be reached, variables that nothing reads, labels that nothing jumps to.
 *
 * That is sound because expressions are pure. Some statements are also put in plainer terms: a
 * declaration moves to its variable's first assignment, an atomic update of private memory becomes
 * an assignment, and a failed assertion is followed by a jump past the code that it guards. */
#ifndef CODEGEN_DEVICE_PRUNE_H
#define CODEGEN_DEVICE_PRUNE_H

#include "ir/ir.h"

/* Gives a copy, which has the same variables. */
ir_block prune_body(struct arena *arena, const ir_block *body);

#endif
