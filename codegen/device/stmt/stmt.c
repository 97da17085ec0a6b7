/* Blocks and control statements, with braces only where a person would write them. */
#include "codegen/device/stmt/stmt.h"

#include "ir/build.h"

static bool is_one_statement(struct printer *printer, const ir_block *block)
{
    if (block->count != 1)
        return false;
    const struct ir_stmt *only = block->items[0];
    switch (only->kind) {
    case IR_ATOMIC:
        return is_plain_call(printer, only);
    case IR_FOR:
    case IR_WHILE:
        return !only->unroll && is_one_statement(printer, &only->body);
    case IR_IF:
        return !only->otherwise.count && is_one_statement(printer, &only->body);
    case IR_EFFECT:
        return only->arguments.count <= MOST_PRINTF_VALUES;
    case IR_ASSIGN:
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_GOTO:
    case IR_RETURN:
    case IR_BARRIER:
        return true;
    default:
        return false;
    }
}

/* Whether an `else` after the block's one statement would belong to an `if` inside it. */
static bool ends_in_if(const ir_block *block)
{
    return block->count == 1 &&
           (block->items[0]->kind == IR_IF || ends_in_if(&block->items[0]->body));
}

static void print_indented(struct printer *printer, const ir_block *block)
{
    printer->out.indent++;
    print_statements(printer, block);
    printer->out.indent--;
}

static void print_with_body(struct printer *printer, const char *head, const ir_block *body)
{
    const bool has_braces = !is_one_statement(printer, body);
    lay_out_code(&printer->out, "%s%s", head, has_braces ? " {" : "");
    print_indented(printer, body);
    if (has_braces)
        text_line(&printer->out, "}");
}

static const struct ir_stmt *else_if(const struct ir_stmt *stmt)
{
    const ir_block *rest = &stmt->otherwise;
    return rest->count == 1 && rest->items[0]->kind == IR_IF ? rest->items[0] : NULL;
}

/* All branches of a chain have braces, or none has. */
static bool chain_needs_braces(struct printer *printer, const struct ir_stmt *stmt)
{
    if (!is_one_statement(printer, &stmt->body))
        return true;
    if (!stmt->otherwise.count)
        return false;
    if (ends_in_if(&stmt->body))
        return true;
    return else_if(stmt) ? chain_needs_braces(printer, else_if(stmt))
                         : !is_one_statement(printer, &stmt->otherwise);
}

static void print_if(struct printer *printer, const struct ir_stmt *stmt)
{
    const bool has_braces = chain_needs_braces(printer, stmt);
    const char *open = has_braces ? " {" : "", *close = has_braces ? "} " : "";
    lay_out_code(&printer->out, "if (%s)%s", print_condition(printer, stmt->value).text, open);
    print_indented(printer, &stmt->body);
    while (else_if(stmt)) {
        stmt = else_if(stmt);
        note_line(printer, stmt->loc);
        lay_out_code(&printer->out, "%selse if (%s)%s", close,
                     print_condition(printer, stmt->value).text, open);
        print_indented(printer, &stmt->body);
    }
    if (stmt->otherwise.count) {
        text_line(&printer->out, "%selse%s", close, open);
        print_indented(printer, &stmt->otherwise);
    }
    if (has_braces)
        text_line(&printer->out, "}");
}

static void print_unrolling(struct printer *printer, const struct ir_stmt *loop)
{
    if (loop->unroll == IR_UNROLL_FULLY)
        text_line(&printer->out, "#pragma unroll");
    else if (loop->unroll)
        text_line(&printer->out, "#pragma unroll %d", loop->unroll);
}

static void print_for(struct printer *printer, const struct ir_stmt *loop)
{
    const int kept = printer->variables.order.count;
    const struct code index = {bind_var(printer, loop->var), PREC_POSTFIX};
    const struct ir_expr *test =
        ir_binary(printer->arena, loop->compare, ir_use(printer->arena, loop->var), loop->limit);
    const char *head = arena_format(
        printer->arena, "for (" OPEN "%s = %s;" GAP "%s;" GAP OPEN "%s" CLOSE CLOSE ")",
        declaration(printer, loop->var->type, index.text),
        print_converted(printer, loop->value).text, print_expr(printer, test).text,
        update_text(printer, index, IR_ADD, loop->step, false));
    print_unrolling(printer, loop);
    print_with_body(printer, head, &loop->body);
    release_names(printer, &printer->variables, kept);
}

static void print_while(struct printer *printer, const struct ir_stmt *loop)
{
    print_unrolling(printer, loop);
    const char *test = print_condition(printer, loop->value).text;
    print_with_body(printer, arena_format(printer->arena, "while (%s)", test), &loop->body);
}

/* A block or a switch. */
static void print_braced(struct printer *printer, const struct ir_stmt *stmt)
{
    if (stmt->kind == IR_SWITCH)
        lay_out_code(&printer->out, "switch (%s) {", print_expr(printer, stmt->value).text);
    else
        text_line(&printer->out, "{");
    print_indented(printer, &stmt->body);
    text_line(&printer->out, "}");
}

static const char *label_name(struct printer *printer, const struct ir_var *label)
{
    if (!table_get(&printer->label_names, label))
        table_put(printer->arena, &printer->label_names, label,
                  take_name(printer, &printer->labels, label->name));
    return table_get(&printer->label_names, label);
}

/* In C, a label must be followed by a statement that is no declaration. */
static void print_label(struct printer *printer, const struct ir_stmt *label,
                        const struct ir_stmt *next)
{
    const bool stands_alone = !next || stmt_declares(next) || next->kind == IR_COMMENT;
    const char *end = stands_alone ? ":;" : ":";
    printer->out.indent--;
    if (label->kind == IR_LABEL)
        text_line(&printer->out, "%s%s", label_name(printer, label->var), end);
    else if (label->value)
        text_line(&printer->out, "case %s%s", print_converted(printer, label->value).text, end);
    else
        text_line(&printer->out, "default%s", end);
    printer->out.indent++;
}

static void print_statement(struct printer *printer, const struct ir_stmt *stmt,
                            const struct ir_stmt *next)
{
    struct text *out = &printer->out;
    switch (stmt->kind) {
    case IR_DECLARE:
        print_declare(printer, stmt);
        break;
    case IR_ASSIGN:
        print_assignment(printer, stmt);
        break;
    case IR_BLOCK:
    case IR_SWITCH:
        print_braced(printer, stmt);
        break;
    case IR_IF:
        print_if(printer, stmt);
        break;
    case IR_FOR:
        print_for(printer, stmt);
        break;
    case IR_WHILE:
        print_while(printer, stmt);
        break;
    case IR_CASE:
    case IR_LABEL:
        print_label(printer, stmt, next);
        break;
    case IR_BREAK:
        text_line(out, "break;");
        break;
    case IR_CONTINUE:
        text_line(out, "continue;");
        break;
    case IR_RETURN:
        text_line(out, "return;");
        break;
    case IR_GOTO:
        text_line(out, "goto %s;", label_name(printer, stmt->var));
        break;
    case IR_ATOMIC:
        print_atomic(printer, stmt);
        break;
    case IR_EFFECT:
        print_effect(printer, stmt);
        break;
    case IR_BARRIER:
        text_line(out, "%s;", printer->dialect->barrier);
        break;
    case IR_EXCHANGE:
        print_exchange(printer, stmt);
        break;
    case IR_COMMENT:
        lay_out_comment(out, stmt->text);
        break;
    }
}

void print_statements(struct printer *printer, const ir_block *block)
{
    const int kept = printer->variables.order.count;
    const struct loc around = printer->line;
    for (int at = 0; at < block->count; at++) {
        const struct ir_stmt *stmt = block->items[at];
        note_line(printer, line_of(stmt, around));
        if (at > 0 && stmt->kind == IR_COMMENT && block->items[at - 1]->kind != IR_COMMENT)
            text_line(&printer->out, "%s", "");
        print_statement(printer, stmt, at + 1 < block->count ? block->items[at + 1] : NULL);
    }
    note_line(printer, around);
    release_names(printer, &printer->variables, kept);
}
