#include "codegen/device/prune.h"

#include "codegen/device/origin.h"
#include "codegen/device/usage.h"
#include "ir/build.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/walk.h"

struct pruner {
    struct arena *arena;
    struct table needed;           /* Variables and labels. */
    const struct ir_var *assigned; /* By the current statement, whose reads of it do not keep it. */
    bool has_changed;
};

static bool note_read(const struct ir_expr *expr, void *context)
{
    struct pruner *pruner = context;
    if (expr->kind == IR_VAR && expr->var != pruner->assigned)
        table_put(pruner->arena, &pruner->needed, expr->var, expr);
    return false;
}

static bool note_needs(struct ir_stmt *stmt, void *context)
{
    struct pruner *pruner = context;
    pruner->assigned = stmt->kind == IR_ASSIGN ? enclosing_var(stmt->target) : NULL;
    if (stmt->kind == IR_GOTO)
        table_put(pruner->arena, &pruner->needed, stmt->var, stmt);
    return ir_any_own_expr(stmt, note_read, pruner);
}

static bool is_needed(const struct pruner *pruner, const struct ir_var *var)
{
    return !var || table_get(&pruner->needed, var);
}

/* Whether a jump from outside may land in the block. */
static bool has_landing(const ir_block *block)
{
    return ir_has_stmt(block, IR_LABEL) || ir_has_open_case(block);
}

static bool has_entry(struct ir_stmt *stmt)
{
    return has_landing(&(ir_block){.items = &stmt, .count = 1});
}

static bool has_default(const ir_block *cases)
{
    VEC_EACH (stmt, *cases)
        if ((*stmt)->kind == IR_CASE && !(*stmt)->value)
            return true;
    return false;
}

/* Whether control may leave a pruned block at its end. */
static bool falls_through(const ir_block *block)
{
    int at = block->count - 1;
    while (at >= 0 && block->items[at]->kind == IR_COMMENT)
        at--;
    if (at < 0)
        return true;
    const struct ir_stmt *last = block->items[at];
    switch (last->kind) {
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_GOTO:
    case IR_RETURN:
        return false;
    case IR_BLOCK:
        return falls_through(&last->body);
    case IR_IF:
        return falls_through(&last->body) || falls_through(&last->otherwise);
    case IR_WHILE:
        return !ir_is_int(last->value, 1) || ir_exits(&last->body) & IR_BREAKS;
    case IR_SWITCH:
        return !has_default(&last->body) || falls_through(&last->body) ||
               ir_exits(&last->body) & IR_BREAKS;
    default:
        return true;
    }
}

static bool does_nothing(const ir_block *block)
{
    VEC_EACH (stmt, *block)
        if ((*stmt)->kind != IR_COMMENT)
            return false;
    return true;
}

static bool declares(const ir_block *block)
{
    VEC_EACH (stmt, *block)
        if (stmt_declares(*stmt))
            return true;
    return false;
}

static bool has_no_effect(const struct pruner *pruner, struct ir_stmt *stmt,
                          const struct ir_stmt *next)
{
    switch (stmt->kind) {
    case IR_DECLARE:
    case IR_EXCHANGE:
    case IR_LABEL:
        return !is_needed(pruner, stmt->var);
    case IR_ASSIGN:
        return !is_needed(pruner, enclosing_var(stmt->target)) ||
               ir_equal(stmt->target, stmt->value);
    case IR_GOTO:
        return next && next->kind == IR_LABEL && next->var == stmt->var;
    case IR_CONTINUE:
        return next && next->kind == IR_CONTINUE;
    case IR_BLOCK:
    case IR_IF:
    case IR_FOR:
    case IR_SWITCH:
        return does_nothing(&stmt->body) && does_nothing(&stmt->otherwise);
    case IR_WHILE:
        return ir_is_int(stmt->value, 0) && !has_entry(stmt);
    default:
        return false;
    }
}

/* Appends what the statement is in plainer terms, if it has such a form. */
static bool simplify(struct pruner *pruner, struct ir_stmt *stmt, bool is_last, ir_block *out)
{
    struct arena *arena = pruner->arena;
    if (stmt->kind == IR_IF && stmt->value->kind == IR_INT && !has_entry(stmt)) {
        const ir_block taken = stmt->value->integer ? stmt->body : stmt->otherwise;
        ir_add(arena, out, (struct ir_stmt){.kind = IR_BLOCK, .body = taken});
    } else if (stmt->kind == IR_IF && does_nothing(&stmt->body)) {
        ir_if(arena, out, ir_unary(arena, IR_NOT, stmt->value))->body = stmt->otherwise;
    } else if (stmt->kind == IR_BLOCK && (is_last || !declares(&stmt->body))) {
        ir_append(arena, out, &stmt->body);
    } else if (stmt->kind == IR_ATOMIC && place_space(stmt->target) == SPACE_PRIVATE) {
        ir_add(arena, out,
               (struct ir_stmt){.kind = IR_DECLARE, .var = stmt->var, .value = stmt->target});
        if (stmt->value)
            ir_assign(arena, out, stmt->target, stmt->value);
    } else {
        return false;
    }
    return true;
}

/* Turns `int x; ... x = 1;` into `... int x = 1;`. */
static void join_declarations(ir_block *block)
{
    int kept = 0;
    for (int at = 0; at < block->count; at++) {
        struct ir_stmt *stmt = block->items[at];
        join_declarations(&stmt->body);
        join_declarations(&stmt->otherwise);
        const bool is_bare = stmt->kind == IR_DECLARE && !stmt->value;
        if (!is_bare || !ir_declare_at_assignment(block, at, has_landing))
            block->items[kept++] = stmt;
    }
    block->count = kept;
}

/* `after` is the statement that runs when control leaves the block at its end, if that is known. */
static ir_block prune_block(struct pruner *pruner, const ir_block *block,
                            const struct ir_stmt *after, bool is_reached)
{
    static const struct ir_stmt next_round = {.kind = IR_CONTINUE};
    ir_block out = {0};
    for (int at = 0; at < block->count; at++) {
        struct ir_stmt *stmt = block->items[at];
        const bool is_last = at + 1 == block->count;
        const struct ir_stmt *next = is_last ? after : block->items[at + 1];
        if (has_no_effect(pruner, stmt, next)) {
            pruner->has_changed = true;
        } else if (!is_reached && !has_entry(stmt)) {
            /* Code after a later label may still use the variable. */
            if (stmt_declares(stmt))
                ir_add(pruner->arena, &out, (struct ir_stmt){.kind = IR_DECLARE, .var = stmt->var});
            pruner->has_changed |= stmt->kind != IR_DECLARE || stmt->value;
        } else if (simplify(pruner, stmt, is_last, &out)) {
            pruner->has_changed = is_reached = true;
        } else {
            struct ir_stmt *copy = ir_add(pruner->arena, &out, *stmt);
            const bool repeats = stmt->kind == IR_FOR || stmt->kind == IR_WHILE;
            copy->body = prune_block(pruner, &stmt->body, repeats ? &next_round : next,
                                     stmt->kind != IR_SWITCH);
            copy->otherwise = prune_block(pruner, &stmt->otherwise, next, true);
            is_reached = falls_through(&out);
        }
    }
    return out;
}

/* A copy in which each failed assertion is followed by `leave`. While that is null, threads meet at
 * barriers, so one that fails leaves only the largest statement in which they do not. Labels that
 * nothing jumps to are pruned later. */
static ir_block leaving_on_failure(struct arena *arena, const ir_block *block,
                                   const struct ir_stmt *leave)
{
    ir_block out = {0};
    for (int at = 0; at < block->count; at++) {
        const ir_block alone = ir_slice(block, at, at + 1);
        struct ir_stmt *copy = ir_add(arena, &out, *block->items[at]);
        struct ir_stmt skip = {.kind = IR_GOTO};
        if (!leave && copy->body.count && !synchronises(&alone)) {
            skip.var = ir_new_label(arena, "failed");
            ir_add(arena, &out, (struct ir_stmt){.kind = IR_LABEL, .var = skip.var});
        }
        copy->body = leaving_on_failure(arena, &copy->body, skip.var ? &skip : leave);
        copy->otherwise = leaving_on_failure(arena, &copy->otherwise, skip.var ? &skip : leave);
        if (leave && is_effect(copy, IR_ASSERT_FAIL))
            ir_add(arena, &out, *leave);
    }
    return out;
}

ir_block prune_body(struct arena *arena, const ir_block *body)
{
    struct pruner pruner = {.arena = arena};
    const struct ir_stmt finish = {.kind = IR_RETURN};
    ir_block pruned = leaving_on_failure(arena, body, synchronises(body) ? NULL : &finish);
    do {
        pruner.needed = (struct table){0};
        pruner.has_changed = false;
        ir_any_stmt(&pruned, note_needs, &pruner);
        pruned = prune_block(&pruner, &pruned, NULL, true);
    } while (pruner.has_changed);
    join_declarations(&pruned);
    return pruned;
}
