/* Works out how much scratch memory each thread needs for private variables that are large, or
 * whose length only the launch knows. kernel/passes/workspace.c puts them there. */
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/transforms/transforms.h"

/* Each takes one of a kernel's scratch buffers, and reductions need some too. */
enum { MAX_WORKSPACES = 10 };

struct survey {
    struct form *form;
    int count;
    const char *obstacle;
};

static bool measure(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    struct survey *survey = rewrite->context;
    struct form *form = survey->form;
    struct ir_var *var = stmt->var;
    if (stmt->kind != IR_DECLARE || !var->is_workspace)
        return false;
    const int64_t room = var->type->kind == IR_ARRAY ? var->type->length : 1;
    const struct ir_expr *declared = ir_int(form->arena, &ir_i64, room);
    struct range lengths = {declared, declared};
    if (stmt->limit && !expr_range(form->accesses, stmt->limit, &lengths))
        survey->obstacle = arena_format(
            form->arena, "'%s', an array whose length the launch cannot bound", var->name);
    else if (++survey->count > MAX_WORKSPACES)
        survey->obstacle = arena_format(
            form->arena, "more than %d large or variable-length private arrays", MAX_WORKSPACES);
    var->most_elements = lengths.high;

    /* A pointer to it has been given the address space of scratch memory. */
    const struct ir_expr *fits = stmt->limit && !ir_takes_address(form->grid.body, var)
                                     ? ir_binary(form->arena, IR_LE, lengths.high, declared)
                                     : ir_int(form->arena, &ir_bool, false);
    form->fits_privately =
        form->fits_privately ? ir_binary(form->arena, IR_AND, form->fits_privately, fits) : fits;
    ir_rewrite_stmt(rewrite, stmt, out)->limit = NULL;
    return true;
}

const char *measure_workspaces(struct form *form)
{
    struct survey survey = {.form = form};
    struct ir_rewrite rewrite = {
        .arena = form->arena, .stmt = measure, .keeps_vars = true, .context = &survey};
    ir_block body = {0};
    ir_rewrite_block(&rewrite, form->grid.body, &body);
    if (survey.count > 0)
        form_set_body(form, body);
    return survey.obstacle;
}
