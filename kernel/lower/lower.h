/* Lowering: from an annotated loop nest in the typed tree to the kernel IR.
 *
 * Calls are inlined, side effects become statements, and each variable from outside the nest
 * becomes a value or an array that the host passes. It never fails: what no device can run is
 * named in the loop's `obstacle`, and the rest is still lowered, so that races can be found.
 * Needs:  a nest that passed its checks.
 * Leaves: pointers that are loaded from memory as plain loads, and no address spaces. */
#ifndef KERNEL_LOWER_LOWER_H
#define KERNEL_LOWER_LOWER_H

#include "ir/loop.h"

struct nest;
struct unit;

struct ir_loop *lower_loop(struct unit *unit, const struct nest *nest);

#endif
