#include "ir/rewrite.h"

#include "ir/build.h"
#include "ir/walk.h"

void ir_replace(struct ir_rewrite *rewrite, const struct ir_var *var, const struct ir_expr *with)
{
    table_put(rewrite->arena, &rewrite->replacements, var, with);
}

const struct ir_expr *ir_rewrite_expr(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    if (!expr)
        return NULL;
    const struct ir_expr *replacement = rewrite->expr ? rewrite->expr(rewrite, expr) : NULL;
    if (!replacement && expr->kind == IR_VAR)
        replacement = table_get(&rewrite->replacements, expr->var);
    if (replacement)
        return replacement;
    const struct ir_expr *operands[IR_MAX_OPERANDS] = {0};
    bool changed = false;
    for (int at = 0; at < expr->operand_count; at++) {
        operands[at] = ir_rewrite_expr(rewrite, expr->operands[at]);
        changed |= operands[at] != expr->operands[at];
    }
    return changed ? ir_rebuild(rewrite->arena, expr, operands) : expr;
}

static struct ir_var *renew(struct ir_rewrite *rewrite, struct ir_var *var)
{
    if (rewrite->keeps_vars)
        return var;
    struct ir_var *fresh = arena_copy(rewrite->arena, var, sizeof *var);
    ir_replace(rewrite, var, ir_use(rewrite->arena, fresh));
    return fresh;
}

/* A goto may come before its label, so a block's labels are renewed before it is copied. */
static bool renew_label(struct ir_stmt *stmt, void *rewrite)
{
    if (stmt->kind == IR_LABEL)
        renew(rewrite, stmt->var);
    return false;
}

static void copy_block(struct ir_rewrite *rewrite, const ir_block *block, ir_block *out)
{
    VEC_EACH (stmt, *block)
        if (!rewrite->stmt || !rewrite->stmt(rewrite, *stmt, out))
            ir_rewrite_stmt(rewrite, *stmt, out);
}

struct ir_stmt *ir_rewrite_stmt(struct ir_rewrite *rewrite, const struct ir_stmt *stmt,
                                ir_block *out)
{
    struct ir_stmt copy = *stmt;
    copy.target = ir_rewrite_expr(rewrite, stmt->target);
    if (stmt->kind == IR_GOTO || stmt->kind == IR_LABEL) {
        const struct ir_expr *label = table_get(&rewrite->replacements, stmt->var);
        copy.var = label ? label->var : stmt->var;
    } else if (stmt->var) {
        copy.var = renew(rewrite, stmt->var);
    }
    copy.value = ir_rewrite_expr(rewrite, stmt->value);
    copy.limit = ir_rewrite_expr(rewrite, stmt->limit);
    copy.step = ir_rewrite_expr(rewrite, stmt->step);
    copy.arguments = (ir_expr_list){0};
    VEC_EACH (argument, stmt->arguments)
        VEC_PUSH(rewrite->arena, copy.arguments, ir_rewrite_expr(rewrite, *argument));
    copy.body = copy.otherwise = (ir_block){0};
    copy_block(rewrite, &stmt->body, &copy.body);
    copy_block(rewrite, &stmt->otherwise, &copy.otherwise);
    return ir_add(rewrite->arena, out, copy);
}

void ir_rewrite_block(struct ir_rewrite *rewrite, const ir_block *block, ir_block *out)
{
    /* A hook that copies an inner block must not part its labels from gotos already copied. */
    if (!rewrite->depth++)
        ir_any_stmt(block, renew_label, rewrite);
    copy_block(rewrite, block, out);
    rewrite->depth--;
}

const struct ir_expr *ir_substitute(struct arena *arena, const struct ir_expr *expr,
                                    const struct ir_var *var, const struct ir_expr *with)
{
    struct ir_rewrite rewrite = {.arena = arena};
    ir_replace(&rewrite, var, with);
    return ir_rewrite_expr(&rewrite, expr);
}

/* A place whose address is taken is not accessed there, though its subscripts may be. */
static const struct ir_expr *keep_place(struct ir_rewrite *rewrite, const struct ir_expr *place)
{
    if (place->kind != IR_INDEX && place->kind != IR_MEMBER)
        return place;
    const struct ir_expr *base = place->operands[0];
    const struct ir_expr *operands[] = {
        base->type->kind == IR_POINTER ? ir_rewrite_expr(rewrite, base) : keep_place(rewrite, base),
        ir_rewrite_expr(rewrite, place->operands[1])};
    return ir_rebuild(rewrite->arena, place, operands);
}

static const struct ir_expr *replace_place(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    if (expr->kind != IR_ADDRESS)
        return table_get(rewrite->context, expr);
    const struct ir_expr *place = keep_place(rewrite, expr->operands[0]);
    return ir_rebuild(rewrite->arena, expr, &place);
}

ir_block ir_with_places(struct arena *arena, const ir_block *block, struct table *places)
{
    struct ir_rewrite rewrite = {
        .arena = arena, .expr = replace_place, .keeps_vars = true, .context = places};
    ir_block copy = {0};
    ir_rewrite_block(&rewrite, block, &copy);
    return copy;
}

bool ir_declare_at_assignment(const ir_block *block, int at, bool (*stops)(const ir_block *))
{
    struct ir_var *var = block->items[at]->var;
    while (++at < block->count) {
        struct ir_stmt *stmt = block->items[at];
        if (stmt->kind == IR_ASSIGN && ir_is_var(stmt->target, var) &&
            !ir_mentions(stmt->value, var)) {
            *stmt = (struct ir_stmt){
                .kind = IR_DECLARE, .loc = stmt->loc, .var = var, .value = stmt->value};
            return true;
        }
        const ir_block alone = ir_slice(block, at, at + 1);
        if (ir_block_mentions(&alone, var) || stops(&alone))
            break;
    }
    return false;
}
