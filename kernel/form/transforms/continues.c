/* Takes the `continue`s out of a loop's body, so that the body can stand outside its loop. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/transforms/transforms.h"

static bool jump_to_end(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    if (stmt->kind == IR_CONTINUE)
        ir_add(rewrite->arena, out, (struct ir_stmt){.kind = IR_GOTO, .var = rewrite->context});
    else if (stmt->kind == IR_FOR || stmt->kind == IR_WHILE)
        ir_add(rewrite->arena, out, *stmt);
    else
        return false;
    return true;
}

/* `if (c) { a; continue; } b;` becomes `if (c) a; else b;`. */
static ir_block with_branches(struct arena *arena, const ir_block *body)
{
    ir_block out = {0};
    for (int at = 0; at < body->count; at++) {
        const struct ir_stmt *stmt = body->items[at];
        if (!ir_is_skip(stmt)) {
            VEC_PUSH(arena, out, body->items[at]);
            continue;
        }
        const ir_block skipping = ir_slice(&stmt->body, 0, stmt->body.count - 1);
        const ir_block rest = ir_slice(body, at + 1, body->count);
        struct ir_stmt *branch = ir_if(arena, &out, ir_unary(arena, IR_NOT, stmt->value));
        branch->body = with_branches(arena, &rest);
        branch->otherwise = skipping;
        break;
    }
    return out;
}

ir_block without_continues(struct arena *arena, const ir_block *body)
{
    const ir_block branched =
        ir_has_stmt(body, IR_LABEL) ? ir_slice(body, 0, body->count) : with_branches(arena, body);
    if (!(ir_exits(&branched) & IR_CONTINUES))
        return branched;
    struct ir_var *end = ir_new_label(arena, "next_iteration");
    struct ir_rewrite rewrite = {
        .arena = arena, .stmt = jump_to_end, .keeps_vars = true, .context = end};
    ir_block out = {0};
    ir_block *scope = &ir_add(arena, &out, (struct ir_stmt){.kind = IR_BLOCK})->body;
    ir_rewrite_block(&rewrite, &branched, scope);
    ir_add(arena, &out, (struct ir_stmt){.kind = IR_LABEL, .var = end});
    return out;
}
