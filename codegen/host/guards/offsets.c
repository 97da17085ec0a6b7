#include "codegen/host/guards/offsets.h"

#include "parser/walk.h"

struct editor {
    struct rewrite *rewrite;
    const struct host_program *program;
};

void test_offset(struct rewrite *rewrite, const struct host_program *program,
                 const struct expr *expr)
{
    const struct type *pointer = table_get(&program->strays.offsets, expr);
    if (pointer)
        rewrite_wrap(rewrite, expr->tokens,
                     arena_format(program->unit->arena, "MC_OFFSET(%d, ",
                                  (int)lowest_harmless_offset(pointer)),
                     ")");
}

static bool test_if_offset(struct expr *expr, void *context)
{
    const struct editor *editor = context;
    walk_expr_children(&(struct visitor){.expr = test_if_offset, .context = context}, expr);
    test_offset(editor->rewrite, editor->program, expr);
    return false;
}

void test_offsets_in(struct rewrite *rewrite, const struct host_program *program,
                     const struct stmt *stmt)
{
    struct editor editor = {rewrite, program};
    walk_stmt(&(struct visitor){.expr = test_if_offset, .context = &editor}, stmt);
}
