/* Changing IR, mostly by making a copy that shares the expressions which stay the same. */
#ifndef IR_REWRITE_H
#define IR_REWRITE_H

#include "ir/ir.h"
#include "support/table.h"

/* A copy in which things are replaced. Start one as `{.arena = arena}`. */
struct ir_rewrite {
    struct arena *arena;
    struct table replacements; /* From a variable to the expression that stands for it. */
    /* Optional. Sees each original expression, parents first, and returns what replaces it, or
     * null to go on as usual. It may call ir_rewrite_expr on operands. */
    const struct ir_expr *(*expr)(struct ir_rewrite *rewrite, const struct ir_expr *expr);
    /* Optional. Returns true if it has appended to `out` what replaces the statement. */
    bool (*stmt)(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out);
    bool keeps_vars; /* Otherwise each variable and label that is declared is made anew. */
    void *context;
    int depth; /* Of calls to ir_rewrite_block. */
};

void ir_replace(struct ir_rewrite *rewrite, const struct ir_var *var, const struct ir_expr *with);
const struct ir_expr *ir_rewrite_expr(struct ir_rewrite *rewrite, const struct ir_expr *expr);
void ir_rewrite_block(struct ir_rewrite *rewrite, const ir_block *block, ir_block *out);
/* Copies one statement as usual, without showing it to the `stmt` hook. */
struct ir_stmt *ir_rewrite_stmt(struct ir_rewrite *rewrite, const struct ir_stmt *stmt,
                                ir_block *out);
/* A copy that keeps its variables, and accesses other places: `places` leads from old to new. */
ir_block ir_with_places(struct arena *arena, const ir_block *block, struct table *places);
const struct ir_expr *ir_substitute(struct arena *arena, const struct ir_expr *expr,
                                    const struct ir_var *var, const struct ir_expr *with);

/* In place: turns `x = 1` into `int x = 1` if it is the next statement of the block to mention what
 * statement `at` declares, and `stops` is false of each statement in between. If this returns true,
 * the caller drops statement `at`. */
bool ir_declare_at_assignment(const ir_block *block, int at, bool (*stops)(const ir_block *));

#endif
