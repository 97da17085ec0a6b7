#include "codegen/host/guards/library_calls.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

#include <string.h>

struct editor {
    struct rewrite *rewrite;
    const struct host_program *program;
    struct movement *movement;
};

/* The text goes on the punctuation around the argument, so it stays outside the argument's guards,
 * which are written later. */
static void wrap_argument(const struct editor *editor, const struct expr *argument,
                          const char *before)
{
    rewrite_after(editor->rewrite, argument->tokens.first - 1, before);
    rewrite_before(editor->rewrite, argument->tokens.last + 1, ")");
}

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
    wrap_argument(editor, list, guard);
}

/* A loan holds for all later launches, so it is noted even where the device holds nothing. */
static void lend(const struct editor *editor, const struct expr *pointer)
{
    int64_t constant;
    if (const_int(pointer, &constant) || expr_without_implicit_casts(pointer)->kind == EXPR_STRING)
        return;
    wrap_argument(editor, pointer, "mc_lend(");
    explain_loan(editor->movement, pointer);
}

/* Whether a stream is plainly not one in memory: it is stdout or the like, or comes from fopen. */
static bool is_file(const struct host_program *program, const struct expr *stream)
{
    const struct symbol *variable = named_variable(stream);
    if (!variable || variable->is_address_taken || table_get(&program->assigned, variable))
        return false;
    const struct initializer *initializer = variable->initializer;
    return variable->in_system_header ||
           (initializer && initializer->items.count == 1 &&
            is_one_of(library_callee(without_conversions(initializer->items.items[0].value)),
                      "fdopen fopen fopen64 tmpfile"));
}

static bool edit_if_call(struct expr *call, void *context)
{
    const struct editor *editor = context;
    if (call->kind != EXPR_CALL)
        return true;
    struct callee callee = find_callee(editor->program, call);
    const expr_list *arguments = &call->call.arguments;
    for (int i = 0; callee.library && i < arguments->count; i++) {
        const enum argument_role role = argument_role(callee.library, call, i);
        if (role == ROLE_PRINTS)
            guard_printed(editor, arguments->items[i - 1], arguments->items[i]);
        else if (role == ROLE_KEEPS)
            lend(editor, arguments->items[i]);
        else if (role == ROLE_FLUSHES && !is_file(editor->program, arguments->items[i]))
            wrap_argument(editor, arguments->items[i], "MC_FLUSHED(");
    }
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

void edit_library_calls(struct rewrite *rewrite, struct movement *movement, const struct stmt *body)
{
    struct editor editor = {rewrite, movement->program, movement};
    walk_stmt(&(struct visitor){edit_if_call, is_edited_here, &editor}, body);
}
