#include "kernel/passes/workspace.h"

#include "ir/rewrite.h"
#include "kernel/passes/frame.h"

struct workspace {
    const struct ir_expr *own, *pitch; /* Element e is own[e * pitch]. */
    struct ir_var *buffer;
};

struct mover {
    struct builder *builder;
    ir_block prologue;
    struct table workspaces; /* By variable. */
};

static bool allocate_workspace(struct ir_stmt *stmt, void *context)
{
    struct mover *mover = context;
    struct builder *builder = mover->builder;
    struct arena *arena = builder->arena;
    const struct ir_var *var = stmt->var;
    if (stmt->kind != IR_DECLARE || !var->is_workspace)
        return false;
    const bool is_array = var->type->kind == IR_ARRAY;
    const struct ir_expr *length = apply_int(builder, var->most_elements, IR_MAX, 1);
    const struct ir_expr *all =
        new_scratch(builder, arena_format(arena, "%s_of_all", var->name),
                    is_array ? var->type->element : var->type, length, false);
    const bool interleaves = !ir_takes_address(&builder->kernel->body, var);
    const struct ir_expr *blocks, *block = as_long(builder, block_number(builder, &blocks));
    const struct ir_expr *threads = as_long(builder, builder->threads);
    const struct ir_expr *thread = as_long(builder, builder->thread);
    const struct ir_expr *start =
        apply(builder, apply(builder, apply(builder, block, IR_MUL, threads), IR_MUL, length),
              IR_ADD, interleaves ? thread : apply(builder, thread, IR_MUL, length));
    struct workspace *workspace = NEW(arena, struct workspace);
    *workspace = (struct workspace){
        point_into(builder, &mover->prologue, var->name, ir_index(arena, all, start), all->var),
        interleaves ? threads : ir_int(arena, &ir_i64, 1), all->var};
    table_put(arena, &mover->workspaces, var, workspace);
    return false;
}

static const struct ir_expr *use_workspace(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    const struct mover *mover = rewrite->context;
    const struct builder *builder = mover->builder;
    const bool is_element = expr->kind == IR_INDEX && expr->operands[0]->type->kind == IR_ARRAY;
    const struct ir_expr *whole = is_element ? expr->operands[0] : expr;
    const struct workspace *workspace =
        whole->kind == IR_VAR ? table_get(&mover->workspaces, whole->var) : NULL;
    if (!workspace)
        return NULL;
    if (is_element)
        return ir_index(builder->arena, workspace->own,
                        apply(builder,
                              as_long(builder, ir_rewrite_expr(rewrite, expr->operands[1])), IR_MUL,
                              workspace->pitch));
    return ir_index(
        builder->arena,
        ir_cast(builder->arena, ir_pointer_to(builder->arena, expr->type), workspace->own),
        number(builder, 0));
}

static bool drop_declaration(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    const struct mover *mover = rewrite->context;
    if (stmt->kind != IR_DECLARE)
        return false;
    VEC_EACH (target, stmt->var->targets) {
        const struct workspace *workspace = table_get(&mover->workspaces, *target);
        *target = workspace ? workspace->buffer : *target;
    }
    if (stmt->var->is_workspace && stmt->value)
        ir_assign(rewrite->arena, out, ir_rewrite_expr(rewrite, ir_use(rewrite->arena, stmt->var)),
                  ir_rewrite_expr(rewrite, stmt->value));
    return stmt->var->is_workspace;
}

void move_workspaces(struct builder *builder, int start)
{
    ir_block *body = &builder->kernel->body;
    struct mover mover = {.builder = builder, .prologue = ir_slice(body, 0, start)};
    const ir_block rest = ir_slice(body, start, body->count);
    ir_comment(builder->arena, &mover.prologue, "Large private variables lie in scratch memory.");
    ir_any_stmt(&rest, allocate_workspace, &mover);
    struct ir_rewrite rewrite = {.arena = builder->arena,
                                 .expr = use_workspace,
                                 .stmt = drop_declaration,
                                 .keeps_vars = true,
                                 .context = &mover};
    ir_rewrite_block(&rewrite, &rest, &mover.prologue);
    *body = mover.prologue;
}
