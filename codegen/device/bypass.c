/* Finds the variables whose scope a goto or a switch enters past their declaration. Statements are
 * numbered in the order of the text, so that a scope is a range of numbers. */
#include "codegen/device/usage.h"

struct jump {
    int from, to;
    const struct ir_var *label; /* Null for a switch's jump to a case. */
};

struct scope {
    const struct ir_var *var;
    int declared, end;
};

struct jumps {
    struct arena *arena;
    int position;
    struct table labels; /* To their positions. */
    VEC(struct jump) all;
    VEC(struct scope) scopes;
};

static void number_block(struct jumps *jumps, const ir_block *block, int switch_position)
{
    const int first_scope = jumps->scopes.count;
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        const int here = ++jumps->position;
        if (stmt->kind == IR_GOTO)
            VEC_PUSH(jumps->arena, jumps->all, (struct jump){here, 0, stmt->var});
        else if (stmt->kind == IR_CASE)
            VEC_PUSH(jumps->arena, jumps->all, (struct jump){switch_position, here, NULL});
        else if (stmt->kind == IR_LABEL)
            table_put(jumps->arena, &jumps->labels, stmt->var,
                      arena_copy(jumps->arena, &here, sizeof here));
        else if (stmt_declares(stmt))
            VEC_PUSH(jumps->arena, jumps->scopes, (struct scope){stmt->var, here, 0});
        number_block(jumps, &stmt->body, stmt->kind == IR_SWITCH ? here : switch_position);
        number_block(jumps, &stmt->otherwise, switch_position);
    }
    for (int at = first_scope; at < jumps->scopes.count; at++)
        if (!jumps->scopes.items[at].end)
            jumps->scopes.items[at].end = jumps->position;
}

static bool holds(const struct scope *scope, int position)
{
    return scope->declared < position && position <= scope->end;
}

void find_bypasses(struct usage *usage, const ir_block *body)
{
    struct jumps jumps = {.arena = usage->arena};
    number_block(&jumps, body, 0);
    VEC_EACH (jump, jumps.all) {
        const int to = jump->label ? *(int *)table_get(&jumps.labels, jump->label) : jump->to;
        VEC_EACH (scope, jumps.scopes)
            if (holds(scope, to) && !holds(scope, jump->from))
                usage_of(usage, scope->var)->is_bypassed = true;
    }
}
