/* Declares each local where it gets its value, and drops what nothing reads.
 *
 * Later stages see through a local only if its declaration gives it its one value. But C programs
 * declare variables early and reuse them. So wherever a variable is dead before a run of statements
 * and after it, however the run is left, the run gets a variable of its own. */
#include "ir/rewrite.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/stmt/stmt.h"

struct tidy {
    struct lowering *l;
    struct table assigned, addressed, mentioned;
};

/* The liveness of one variable, going backwards. */
struct flow {
    struct lowering *l;
    struct ir_var *var;
    struct table labels;        /* Those at which it may be live. */
    bool on_break, on_continue; /* Whether it is live where these go. */
    bool edits;
};

static bool live_before_block(struct flow flow, ir_block *block, bool is_live);

static bool assigns(const struct ir_stmt *stmt, const struct ir_var *var)
{
    return stmt->kind == IR_ASSIGN && ir_is_var(stmt->target, var);
}

static bool live_before_loop(struct flow flow, struct ir_stmt *loop, bool is_live)
{
    flow.on_break = is_live;
    is_live |= ir_stmt_mentions(loop, flow.var);
    struct flow query = flow;
    query.on_continue = is_live;
    query.edits = false;
    is_live |= live_before_block(query, &loop->body, is_live);
    flow.on_continue = is_live;
    if (flow.edits)
        live_before_block(flow, &loop->body, is_live);
    return is_live;
}

static bool live_before(struct flow flow, struct ir_stmt *stmt, bool is_live)
{
    if (assigns(stmt, flow.var))
        return is_live && ir_mentions(stmt->value, flow.var);
    switch (stmt->kind) {
    case IR_BREAK:
        return flow.on_break;
    case IR_CONTINUE:
        return flow.on_continue;
    case IR_GOTO:
        return table_get(&flow.labels, stmt->var) != NULL;
    case IR_FOR:
    case IR_WHILE:
        return live_before_loop(flow, stmt, is_live);
    case IR_SWITCH:
        flow.on_break = is_live;
        live_before_block(flow, &stmt->body, is_live);
        is_live |= ir_block_mentions(&stmt->body, flow.var) ||
                   (ir_exits(&stmt->body) & (IR_CONTINUES | IR_JUMPS)) != 0;
        break;
    case IR_IF: {
        bool in_body = live_before_block(flow, &stmt->body, is_live);
        is_live = live_before_block(flow, &stmt->otherwise, is_live) || in_body;
        break;
    }
    default:
        break;
    }
    return is_live || ir_stmt_mentions(stmt, flow.var);
}

static bool stands_alone(struct flow flow, const ir_block *run)
{
    unsigned exits = ir_exits(run);
    return !((exits & IR_BREAKS) && flow.on_break) &&
           !((exits & IR_CONTINUES) && flow.on_continue) &&
           !((exits & IR_JUMPS) && flow.labels.count > 0) && !has_entries(flow.l, run);
}

static void replace_run(struct arena *arena, ir_block *block, int first, int end,
                        const ir_block *run)
{
    ir_block out = ir_slice(block, 0, first), after = ir_slice(block, end, block->count);
    ir_append(arena, &out, run);
    ir_append(arena, &out, &after);
    *block = out;
}

static void give_own_variable(struct flow flow, ir_block *block, int first, int end)
{
    struct arena *arena = flow.l->arena;
    ir_block run = ir_slice(block, first, end), renamed = {0};
    value_ref own = ir_declare(arena, &renamed, flow.var->name, flow.var->type);
    renamed.items[0]->loc = run.items[0]->loc;
    if (assigns(run.items[0], flow.var)) {
        renamed.items[0]->value = run.items[0]->value;
        run = ir_slice(block, first + 1, end);
    }
    struct ir_rewrite rewrite = {.arena = arena, .keeps_vars = true};
    ir_replace(&rewrite, flow.var, own);
    ir_rewrite_block(&rewrite, &run, &renamed);
    replace_run(arena, block, first, end, &renamed);
}

static bool live_before_block(struct flow flow, ir_block *block, bool is_live)
{
    int end = is_live ? -1 : block->count; /* The nearest later point at which it is dead. */
    for (int i = block->count - 1; i >= 0; i--) {
        if (flow.edits && !is_live && assigns(block->items[i], flow.var)) {
            replace_run(flow.l->arena, block, i, i + 1, &(ir_block){0});
            end = i;
            continue;
        }
        is_live = live_before(flow, block->items[i], is_live);
        if (is_live || !flow.edits)
            continue;
        ir_block run = ir_slice(block, i, end > i ? end : i);
        if (ir_block_mentions(&run, flow.var) && stands_alone(flow, &run))
            give_own_variable(flow, block, i, end);
        end = i;
    }
    return is_live;
}

/* `if (c) x = a; else x = b;` is one assignment. */
static void merge_arms(struct lowering *l, ir_block *block, const struct ir_var *var)
{
    VEC_EACH (each, *block) {
        struct ir_stmt *stmt = *each;
        merge_arms(l, &stmt->body, var);
        merge_arms(l, &stmt->otherwise, var);
        if (stmt->kind != IR_IF || stmt->body.count != 1 || stmt->otherwise.count != 1)
            continue;
        const struct ir_stmt *then = stmt->body.items[0], *otherwise = stmt->otherwise.items[0];
        if (assigns(then, var) && assigns(otherwise, var))
            *stmt =
                (struct ir_stmt){.kind = IR_ASSIGN,
                                 .loc = stmt->loc,
                                 .target = then->target,
                                 .value = choose(l, stmt->value, then->value, otherwise->value)};
    }
}

static void split_variable(struct lowering *l, ir_block *block, int at)
{
    struct ir_stmt *declaration = block->items[at];
    int end = block->count;
    for (; end > at + 1; end--) {
        ir_block last = ir_slice(block, end - 1, end);
        if (ir_block_mentions(&last, declaration->var))
            break;
    }
    /* A jump past its last mention ends the variable, unless another can come back. */
    ir_block rest = ir_slice(block, at + 1, end);
    bool is_reentered = has_entries(l, &rest);
    struct flow flow = {.l = l,
                        .var = declaration->var,
                        .labels = labels_in(l, is_reentered ? block : &rest),
                        .edits = true};
    if (declaration->var->type->kind != IR_RECORD)
        merge_arms(l, &rest, declaration->var);
    if (!live_before_block(flow, &rest, is_reentered))
        declaration->value = NULL;
    replace_run(l->arena, block, at + 1, end, &rest);
}

/* Goes backwards, so that the declarations which it adds are behind it. */
static void split_variables(struct tidy *tidy, ir_block *block)
{
    VEC_EACH (stmt, *block) {
        split_variables(tidy, &(*stmt)->body);
        split_variables(tidy, &(*stmt)->otherwise);
    }
    for (int i = block->count - 1; i >= 0; i--) {
        struct ir_stmt *stmt = block->items[i];
        if (stmt->kind == IR_DECLARE && table_get(&tidy->assigned, stmt->var) &&
            !table_get(&tidy->addressed, stmt->var))
            split_variable(tidy->l, block, i);
    }
}

static bool note_address(value_ref expr, void *context)
{
    struct tidy *tidy = context;
    struct ir_var *var = ir_addressed_var(expr);
    if (var)
        table_put(tidy->l->arena, &tidy->addressed, var, var);
    return false;
}

static bool note_changes(struct ir_stmt *stmt, void *context)
{
    struct tidy *tidy = context;
    if (stmt->kind == IR_ASSIGN && stmt->target->kind == IR_VAR)
        table_put(tidy->l->arena, &tidy->assigned, stmt->target->var, stmt);
    return ir_any_own_expr(stmt, note_address, tidy);
}

static bool note_mention(value_ref expr, void *context)
{
    struct tidy *tidy = context;
    if (expr->kind == IR_VAR)
        table_put(tidy->l->arena, &tidy->mentioned, expr->var, expr);
    return false;
}

/* All mentions of a local come after its declaration, so one backward pass finds the unused. */
static void drop_unused(struct tidy *tidy, ir_block *block)
{
    int kept = block->count;
    for (int i = block->count - 1; i >= 0; i--) {
        struct ir_stmt *stmt = block->items[i];
        drop_unused(tidy, &stmt->body);
        drop_unused(tidy, &stmt->otherwise);
        if (stmt->kind == IR_DECLARE && !table_get(&tidy->mentioned, stmt->var))
            continue;
        if (stmt->kind == IR_IF && stmt->body.count + stmt->otherwise.count == 0)
            continue;
        ir_any_own_expr(stmt, note_mention, tidy);
        block->items[--kept] = stmt;
    }
    *block = ir_slice(block, kept, block->count);
}

void tidy_locals(struct lowering *l, ir_block *block)
{
    struct tidy tidy = {.l = l};
    ir_any_stmt(block, note_changes, &tidy);
    split_variables(&tidy, block);
    drop_unused(&tidy, block);
}
