/* Statements, with the braces and the short forms that a person would use. */
#include "codegen/device/printer.h"

#include "ir/build.h"
#include "ir/walk.h"

/* ---- Declarations and assignments */

static bool reads_var(const struct ir_expr *expr, void *context)
{
    (void)context;
    return expr->kind == IR_VAR || expr->kind == IR_GRID;
}

static const char *local_declaration(struct printer *printer, const struct ir_var *var,
                                     bool has_value)
{
    const struct ir_expr *use = ir_use(printer->arena, (struct ir_var *)var);
    const struct var_usage *usage = usage_of(&printer->usage, var);
    const struct ir_type *type = var->type;
    const char *name = var_name(printer, var);
    if (type->kind == IR_POINTER && !is_pointer_in_memory(&printer->usage, use))
        return pointer_declaration(printer, type->element, describe_pointee(printer, use), name);
    const char *text = declaration(printer, type, name);
    /* C++ would fold a const that is set to a literal, and warn of what that gives. */
    const bool is_literal = usage->first_value && !ir_any_expr(usage->first_value, reads_var, NULL);
    if (has_value && !usage->is_changed && !is_literal)
        return arena_format(printer->arena, "const %s", text);
    const int64_t align = printer->usage.private_align;
    if (usage->is_exposed && type->align < align && type->size > type->align)
        return arena_format(printer->arena, "%s %s", aligned_to(printer, align), text);
    return text;
}

void print_local(struct printer *printer, const struct ir_var *var, const char *value)
{
    const bool is_joined = value && !usage_of(&printer->usage, var)->is_bypassed;
    const char *declared = local_declaration(printer, var, is_joined);
    if (is_joined) {
        lay_out_fields(&printer->out, "%s =" HANG "%s;", declared, value);
        return;
    }
    lay_out_fields(&printer->out, "%s;", declared);
    if (value)
        lay_out_fields(&printer->out, "%s =" HANG "%s;", var_name(printer, var), value);
}

const char *print_value_for(struct printer *printer, const struct ir_expr *place,
                            const struct ir_expr *value)
{
    if (place->type->kind == IR_BOOL)
        return print_condition(printer, value).text;
    if (place->type->kind != IR_POINTER)
        return print_converted(printer, value).text;
    if (is_pointer_in_memory(&printer->usage, place))
        return print_stored(printer, value).text;
    return print_pointer_as(printer, value, describe_pointee(printer, place)).text;
}

static const char *update_text(struct printer *printer, struct code target, enum ir_op op,
                               const struct ir_expr *amount, bool has_own_type)
{
    const bool is_sum = op == IR_ADD || op == IR_SUB;
    if (is_sum && amount->kind == IR_INT && !has_own_type) {
        /* An unsigned step that is negative when read as signed goes down. */
        const struct ir_type *type = ir_integer_type(amount->type->size, true);
        const int64_t step = ir_int(printer->arena, type, amount->integer)->integer;
        if (step < 0 && step > INT32_MIN) {
            op = op == IR_ADD ? IR_SUB : IR_ADD;
            amount = ir_int(printer->arena, type, -step);
        }
    }
    if (is_sum && ir_is_int(amount, 1))
        return arena_format(printer->arena, "%s%s", bracketed(printer, target, PREC_POSTFIX),
                            op == IR_ADD ? "++" : "--");
    const struct code code =
        has_own_type ? print_expr(printer, amount) : print_right(printer, op, amount);
    return arena_format(printer->arena, "%s %s=" HANG "%s", target.text, operator_text(op),
                        code.text);
}

/* Whether C does `narrow op= wide` in the type `wide`. */
static bool is_widened_by(const struct ir_type *narrow, const struct ir_type *wide)
{
    if (!ir_is_number(narrow) || !ir_is_number(wide))
        return false;
    return narrow->kind == wide->kind ? wide->size > narrow->size : wide->kind == IR_FLOAT;
}

/* `target op= amount`, or null if the assignment has no such form. */
static const char *compound_assignment(struct printer *printer, const struct ir_expr *target,
                                       const struct ir_expr *value)
{
    if (value->kind == IR_ADDRESS) {
        const struct ir_expr *element = value->operands[0];
        if (element->kind != IR_INDEX || !ir_equal(element->operands[0], target) ||
            is_pointer_in_memory(&printer->usage, target) || !element->operands[1]->type->is_signed)
            return NULL;
        return update_text(printer, print_place(printer, target), IR_ADD, element->operands[1],
                           false);
    }
    const bool converts = value->kind == IR_CAST;
    const struct ir_expr *result = converts ? value->operands[0] : value;
    if (result->kind != IR_BINARY || !ir_is_number(result->type) || !operator_text(result->op))
        return NULL;
    const struct ir_expr *old = result->operands[0], *amount = result->operands[1];
    const bool is_promoted = target->type->size < 4 && ir_same_type(result->type, &ir_i32);
    if (converts) {
        const bool is_shift = result->op == IR_SHL || result->op == IR_SHR;
        if (old->kind != IR_CAST || !is_widened_by(target->type, result->type) ||
            (is_shift && !is_promoted))
            return NULL;
        old = old->operands[0];
    }
    if (!ir_equal(old, target) || !ir_is_number(target->type))
        return NULL;
    note_odd_operands(printer, result->op, result->operands[0], amount);
    return update_text(printer, print_place(printer, target), result->op, amount,
                       converts && !is_promoted);
}

static void print_assignment(struct printer *printer, const struct ir_stmt *stmt)
{
    const char *compound = compound_assignment(printer, stmt->target, stmt->value);
    if (compound)
        lay_out_fields(&printer->out, "%s;", compound);
    else
        lay_out_fields(&printer->out, "%s =" HANG "%s;", print_place(printer, stmt->target).text,
                       print_value_for(printer, stmt->target, stmt->value));
}

/* ---- Control */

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

static void print_governed(struct printer *printer, const char *head, const ir_block *body)
{
    const bool has_braces = !is_one_statement(printer, body);
    lay_out_fields(&printer->out, "%s%s", head, has_braces ? " {" : "");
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
    lay_out_fields(&printer->out, "if (%s)%s", print_condition(printer, stmt->value).text, open);
    print_indented(printer, &stmt->body);
    while (else_if(stmt)) {
        stmt = else_if(stmt);
        note_line(printer, stmt->loc);
        lay_out_fields(&printer->out, "%selse if (%s)%s", close,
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
    print_governed(printer, head, &loop->body);
    release_names(printer, &printer->variables, kept);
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

static void print_declare(struct printer *printer, const struct ir_stmt *stmt)
{
    bind_var(printer, stmt->var);
    const struct ir_expr *use = ir_use(printer->arena, stmt->var);
    print_local(printer, stmt->var,
                stmt->value ? print_value_for(printer, use, stmt->value) : NULL);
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
        if (stmt->kind == IR_SWITCH)
            lay_out_fields(out, "switch (%s) {", print_expr(printer, stmt->value).text);
        else
            text_line(out, "{");
        print_indented(printer, &stmt->body);
        text_line(out, "}");
        break;
    case IR_IF:
        print_if(printer, stmt);
        break;
    case IR_FOR:
        print_for(printer, stmt);
        break;
    case IR_WHILE:
        print_unrolling(printer, stmt);
        print_governed(
            printer,
            arena_format(printer->arena, "while (%s)", print_condition(printer, stmt->value).text),
            &stmt->body);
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
