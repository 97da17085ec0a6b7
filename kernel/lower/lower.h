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
#include "support/table.h"

struct nest;
struct unit;

/* What the loops of one unit have in common, since they share a module. Start one zeroed. */
struct lowered_unit {
    struct table records, fields; /* From a tag to its type; from a member to its field. */
    const struct ir_type *complex_types[2];
    struct table tables; /* From a symbol or a string literal to its IR_CONSTANT. */
    int64_t table_bytes;
    struct table assigned; /* The variables that any function assigns, once it has been asked. */
    bool is_scanned;
};

struct ir_loop *lower_loop(struct unit *unit, struct lowered_unit *shared, const struct nest *nest);

#endif
