/* What may change what. A pure expression is read where it is used, so it must be copied to a local
 * if a statement in between may change it. These facts let lowering do without most such copies. */
#ifndef KERNEL_LOWER_EFFECTS_H
#define KERNEL_LOWER_EFFECTS_H

#include "kernel/lower/context.h"

/* Notes the variables that the nest or a function's body assigns or takes the address of. */
void scan_variables(struct lowering *l, const struct stmt *stmt);
bool is_ever_assigned(struct lowering *l, const struct symbol *symbol); /* In the whole unit. */
bool never_changes(const struct lowering *l,
                   const struct symbol *symbol); /* In what was scanned. */

/* Whether only an assignment that names one of its variables can change the value. */
bool is_unaliased(const struct lowering *l, value_ref value);
/* Whether nothing at all can change it. */
bool is_unchanging(const struct lowering *l, value_ref value);
/* Whether it costs no arithmetic to repeat. */
bool is_cheap(value_ref value);
/* The value itself if it is cheap and unaliased, or else a new local that holds it. */
value_ref hold(struct lowering *l, const char *name, value_ref value);
/* The value itself if it is cheap and unchanging, or else a new local that holds it. */
value_ref freeze(struct lowering *l, const char *name, value_ref value);

/* Whether running the block may change the value. Distinct arrays are taken not to overlap. */
bool may_disturb(struct lowering *l, const ir_block *block, value_ref value);
/* False only where two places lie in different variables, one of them the iteration's own. */
bool may_share_object(const struct lowering *l, value_ref a, value_ref b);

/* Whether the block does anything but work out locals of its own. */
bool has_outward_effects(const ir_block *block);
/* Replaces the locals that a block defines by their values. False if it does anything else. */
bool fold_definitions(struct lowering *l, const ir_block *block, value_ref *value);

#endif
