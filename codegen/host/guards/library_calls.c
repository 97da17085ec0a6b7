#include "codegen/host/guards/library_calls.h"

#include "parser/walk.h"

#include <string.h>

struct editor {
    struct rewrite *rewrite;
    const struct host_program *program;
};

static bool is_name(const struct expr *operand)
{
    operand = expr_without_implicit_casts(operand);
    return operand->kind == EXPR_NAME || operand->kind == EXPR_STRING;
}

/* What a va_list points to is known only where it is printed. */
static void guard_printed(const struct editor *editor, const struct expr *format,
                          const struct expr *list)
{
    const struct unit *unit = editor->program->unit;
    const char *guard = is_name(format) && is_name(list)
                            ? arena_format(unit->arena, "(mc_read_printed(%s, %s), ",
                                           expr_text(unit, format), expr_text(unit, list))
                            : "(mc_write_all(), ";
    rewrite_wrap(editor->rewrite, list->tokens, guard, ")");
}

static bool edit_if_call(struct expr *call, void *context)
{
    const struct editor *editor = context;
    if (call->kind != EXPR_CALL)
        return true;
    struct callee callee = find_callee(editor->program, call);
    const expr_list *arguments = &call->call.arguments;
    for (int i = 1; callee.library && i < arguments->count; i++)
        if (argument_role(callee.library, call, i) == ROLE_PRINTS)
            guard_printed(editor, arguments->items[i - 1], arguments->items[i]);
    if (callee.symbol && callee.symbol->in_system_header && !callee.symbol->link_name &&
        strcmp(callee.symbol->name, "signal") == 0)
        rewrite_replace(editor->rewrite, call->call.callee->tokens, "mc_signal");
    return true;
}

static bool is_edited_here(struct stmt *stmt, void *context)
{
    (void)context;
    return stmt->kind != STMT_DIRECTIVE;
}

void edit_library_calls(struct rewrite *rewrite, const struct host_program *program,
                        const struct stmt *body)
{
    walk_stmt(&(struct visitor){edit_if_call, is_edited_here, &(struct editor){rewrite, program}},
              body);
}
