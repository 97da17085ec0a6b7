/* Jumps: where they land, and doing without those that if, else and break can replace. Later passes
 * can do more with structured code, and an early `return` is the usual source of a jump. */
#include "kernel/lower/emit.h"
#include "kernel/lower/stmt/stmt.h"

static bool is_jump_to(struct ir_stmt *stmt, void *label)
{
    return stmt->kind == IR_GOTO && stmt->var == label;
}

bool jumps_to(const ir_block *block, const struct ir_var *label)
{
    return ir_any_stmt(block, is_jump_to, (void *)label);
}

struct jump_count {
    const struct ir_var *label;
    int count;
};

static bool count_jump(struct ir_stmt *stmt, void *context)
{
    struct jump_count *jumps = context;
    jumps->count += is_jump_to(stmt, (void *)jumps->label);
    return false;
}

static int count_jumps(const ir_block *block, const struct ir_var *label)
{
    struct jump_count jumps = {label, 0};
    ir_any_stmt(block, count_jump, &jumps);
    return jumps.count;
}

struct label_search {
    const struct lowering *l;
    struct arena *arena;
    struct table labels;
    int jumps; /* To those labels, from anywhere. */
};

static bool note_label(struct ir_stmt *stmt, void *context)
{
    struct label_search *search = context;
    const int *jumps =
        stmt->kind == IR_LABEL ? table_get(&search->l->jump_counts, stmt->var) : NULL;
    if (jumps) {
        table_put(search->arena, &search->labels, stmt->var, stmt);
        search->jumps += *jumps;
    }
    return false;
}

struct table labels_in(const struct lowering *l, const ir_block *block)
{
    struct label_search search = {.l = l, .arena = l->arena};
    ir_any_stmt(block, note_label, &search);
    return search.labels;
}

static bool discount_jump(struct ir_stmt *stmt, void *context)
{
    struct label_search *search = context;
    search->jumps -= stmt->kind == IR_GOTO && table_get(&search->labels, stmt->var);
    return false;
}

bool has_entries(const struct lowering *l, const ir_block *block)
{
    struct label_search search = {.l = l};
    if (ir_has_stmt(block, IR_LABEL)) {
        search.arena = arena_new();
        ir_any_stmt(block, note_label, &search);
        ir_any_stmt(block, discount_jump, &search);
        arena_free(search.arena);
    }
    return search.jumps > 0 || ir_has_open_case(block);
}

/* ---- Jumps to the end */

static bool ends_in_jump(const ir_block *block, const struct ir_var *end)
{
    if (block->count == 0)
        return false;
    struct ir_stmt *last = VEC_LAST(*block);
    if (last->kind == IR_IF)
        return ends_in_jump(&last->body, end) && ends_in_jump(&last->otherwise, end);
    return is_jump_to(last, (void *)end);
}

/* In a loop or a switch that nothing follows, going to the end is `break`. */
static void break_instead(ir_block *block, const struct ir_var *end)
{
    VEC_EACH (each, *block) {
        struct ir_stmt *stmt = *each;
        if (is_jump_to(stmt, (void *)end)) {
            *stmt = (struct ir_stmt){.kind = IR_BREAK, .loc = stmt->loc};
        } else if (stmt->kind == IR_IF) {
            break_instead(&stmt->body, end);
            break_instead(&stmt->otherwise, end);
        }
    }
}

/* `end` comes right after the block. What follows an arm that always jumps there belongs in the
 * other arm, and then the jump is the last thing that runs. */
static void remove_jumps(struct lowering *l, ir_block *block, const struct ir_var *end)
{
    for (int i = 0; i < block->count - 1; i++) {
        struct ir_stmt *stmt = block->items[i];
        bool leaves = is_jump_to(stmt, (void *)end);
        bool body_leaves = stmt->kind == IR_IF && ends_in_jump(&stmt->body, end);
        if (!leaves && !body_leaves &&
            !(stmt->kind == IR_IF && ends_in_jump(&stmt->otherwise, end)))
            continue;
        ir_block rest = ir_slice(block, i + 1, block->count);
        if (has_entries(l, &rest))
            continue;
        if (!leaves)
            ir_append(l->arena, body_leaves ? &stmt->otherwise : &stmt->body, &rest);
        block->count = i + 1;
    }
    struct ir_stmt *last = block->count > 0 ? VEC_LAST(*block) : NULL;
    if (last && is_jump_to(last, (void *)end)) {
        block->count--;
        remove_jumps(l, block, end);
    } else if (last && last->kind == IR_IF) {
        remove_jumps(l, &last->body, end);
        remove_jumps(l, &last->otherwise, end);
        if (last->body.count == 0)
            *last = (struct ir_stmt){.kind = IR_IF,
                                     .loc = last->loc,
                                     .value = unary(l, IR_NOT, last->value),
                                     .body = last->otherwise};
    } else if (last) {
        break_instead(&last->body, end);
    }
}

void emit_with_end(struct lowering *l, ir_block *block, struct ir_var *end)
{
    if (jumps_to(block, end))
        remove_jumps(l, block, end);
    emit_all(l, block);
    int count = count_jumps(block, end);
    if (count > 0) {
        table_put(l->arena, &l->jump_counts, end, arena_copy(l->arena, &count, sizeof count));
        emit(l, (struct ir_stmt){.kind = IR_LABEL, .var = end});
    }
}
