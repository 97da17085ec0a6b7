/* Declarations and assignments, in the short forms that a person would use: `const`, `+=`, `++`. */
#include "codegen/device/stmt/stmt.h"

#include "ir/build.h"
#include "ir/walk.h"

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
        return pointer_declaration(printer, type->element, qualifiers_of(printer, use), name);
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
        lay_out_code(&printer->out, "%s =" HANG "%s;", declared, value);
        return;
    }
    lay_out_code(&printer->out, "%s;", declared);
    if (value)
        lay_out_code(&printer->out, "%s =" HANG "%s;", var_name(printer, var), value);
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
    return print_pointer_as(printer, value, qualifiers_of(printer, place)).text;
}

void print_declare(struct printer *printer, const struct ir_stmt *stmt)
{
    bind_var(printer, stmt->var);
    const struct ir_expr *use = ir_use(printer->arena, stmt->var);
    print_local(printer, stmt->var,
                stmt->value ? print_value_for(printer, use, stmt->value) : NULL);
}

const char *update_text(struct printer *printer, struct code target, enum ir_op op,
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
    silence_warnings_about(printer, result->op, result->operands[0], amount);
    return update_text(printer, print_place(printer, target), result->op, amount,
                       converts && !is_promoted);
}

void print_assignment(struct printer *printer, const struct ir_stmt *stmt)
{
    const char *compound = compound_assignment(printer, stmt->target, stmt->value);
    if (compound)
        lay_out_code(&printer->out, "%s;", compound);
    else
        lay_out_code(&printer->out, "%s =" HANG "%s;", print_place(printer, stmt->target).text,
                     print_value_for(printer, stmt->target, stmt->value));
}
