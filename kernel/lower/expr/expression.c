/* Expressions for their values, as conditions, or for their effects alone. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/constant.h"
#include "parser/walk.h"

static const enum ir_op ir_ops[] = {
    [OP_ADD] = IR_ADD,         [OP_SUB] = IR_SUB,         [OP_MUL] = IR_MUL,
    [OP_DIV] = IR_DIV,         [OP_MOD] = IR_MOD,         [OP_SHL] = IR_SHL,
    [OP_SHR] = IR_SHR,         [OP_BIT_AND] = IR_BIT_AND, [OP_BIT_OR] = IR_BIT_OR,
    [OP_BIT_XOR] = IR_BIT_XOR, [OP_EQ] = IR_EQ,           [OP_NE] = IR_NE,
    [OP_LT] = IR_LT,           [OP_LE] = IR_LE,           [OP_GT] = IR_GT,
    [OP_GE] = IR_GE,           [OP_AND] = IR_AND,         [OP_OR] = IR_OR,
};

enum ir_op lower_operator(enum op op)
{
    return ir_ops[op];
}

static bool is_complex(const struct expr *expr)
{
    return expr->type->kind == TYPE_COMPLEX;
}

value_ref lower_conversion(struct lowering *l, value_ref value, const struct type *to)
{
    if (to->kind == TYPE_BOOL)
        value = truth(l, value);
    return cast(l, lower_type(l, to), value);
}

value_ref operate(struct lowering *l, enum op op, const struct type *type, value_ref left,
                  value_ref right)
{
    if (type->kind != TYPE_POINTER)
        return binary(l, ir_ops[op], left, right);
    if (op == OP_SUB || right->type->kind == IR_OPAQUE)
        right = cast(l, &ir_i64, right);
    if (op == OP_SUB)
        right = unary(l, IR_NEGATE, right);
    return cast(l, left->type, address_of(l, object_at(l, type->base, left, right).place));
}

/* Lowers the two operands in order, keeping the first from what the second does. */
static void lower_operands(struct lowering *l, const struct expr *expr, value_ref *left,
                           value_ref *right)
{
    *left = lower_value(l, expr->binary.left);
    ir_block later = {0};
    ir_block *outer = emit_into(l, &later);
    *right = lower_value(l, expr->binary.right);
    emit_into(l, outer);
    if (may_disturb(l, &later, *left))
        *left = define(l, "left", *left);
    emit_all(l, &later);
}

/* ---- Conditions */

static value_ref lower_comparison(struct lowering *l, const struct expr *expr)
{
    enum ir_op op = ir_ops[expr->binary.op];
    if (is_complex(expr->binary.left)) {
        struct complex_parts a = lower_complex(l, expr->binary.left);
        struct complex_parts b =
            convert_complex(l, lower_complex(l, expr->binary.right), a.re->type);
        a = convert_complex(l, a, a.re->type);
        return binary(l, op == IR_EQ ? IR_AND : IR_OR, binary(l, op, a.re, b.re),
                      binary(l, op, a.im, b.im));
    }
    value_ref left, right;
    lower_operands(l, expr, &left, &right);
    return binary(l, op, left, cast(l, left->type, right));
}

value_ref lower_lazily(struct lowering *l, enum ir_op op, value_ref left, const struct expr *second)
{
    bool is_and = op == IR_AND;
    if (ir_is_int(left, !is_and))
        return left;
    ir_block later = {0};
    ir_block *outer = emit_into(l, &later);
    value_ref right = lower_condition(l, second);
    emit_into(l, outer);
    if (later.count == 0)
        return binary(l, op, left, right);

    value_ref result = emit_variable(l, is_and ? "both" : "either", left);
    ir_assign(l->arena, &later, result, right)->loc = l->loc;
    emit(l, (struct ir_stmt){
                .kind = IR_IF, .value = is_and ? result : unary(l, IR_NOT, result), .body = later});
    return result;
}

static bool is_condition(const struct expr *expr)
{
    if (expr->kind == EXPR_UNARY)
        return expr->unary.op == OP_NOT;
    enum op op = expr->kind == EXPR_BINARY ? expr->binary.op : OP_NONE;
    return op == OP_AND || op == OP_OR || op_is_comparison(op);
}

value_ref lower_condition(struct lowering *l, const struct expr *expr)
{
    if (expr_without_implicit_casts(expr)->kind == EXPR_STRING) /* assert(ok && "why") */
        return constant(l, &ir_bool, true);
    if (is_complex(expr))
        return complex_truth(l, lower_complex(l, expr));
    if (!is_condition(expr))
        return truth(l, lower_value(l, expr));
    if (expr->kind == EXPR_UNARY)
        return unary(l, IR_NOT, lower_condition(l, expr->unary.operand));
    if (op_is_comparison(expr->binary.op))
        return lower_comparison(l, expr);
    value_ref left = lower_condition(l, expr->binary.left);
    return lower_lazily(l, ir_ops[expr->binary.op], left, expr->binary.right);
}

/* ---- Values */

static value_ref lower_arm(struct lowering *l, const struct expr *arm, bool wants_value,
                           ir_block *block)
{
    ir_block *outer = emit_into(l, block);
    value_ref value = NULL;
    if (arm && wants_value)
        value = lower_value(l, arm);
    else if (arm)
        lower_effects(l, arm);
    emit_into(l, outer);
    return value;
}

static value_ref lower_conditional(struct lowering *l, const struct expr *expr, bool wants_value)
{
    const struct expr *test = expr->conditional.condition, *first = expr->conditional.then;
    struct ir_stmt branch = {.kind = IR_IF};
    value_ref then = NULL;
    if (first || !wants_value) {
        branch.value = lower_condition(l, test);
    } else if (is_complex(expr)) {
        struct complex_parts z = hold_complex(l, lower_complex(l, test));
        branch.value = complex_truth(l, z);
        then = complex_place(l, expr->type, z);
    } else {
        then = hold(l, "tested", lower_value(l, test));
        branch.value = truth(l, then);
        then = lower_conversion(l, then, expr->type);
    }
    /* An arm that is never taken must not be an obstacle: macros choose by sizeof. */
    if (branch.value->kind == IR_INT && !then)
        return lower_arm(l, branch.value->integer ? first : expr->conditional.otherwise,
                         wants_value, l->block);
    if (!then)
        then = lower_arm(l, first, wants_value, &branch.body);
    value_ref otherwise = lower_arm(l, expr->conditional.otherwise, wants_value, &branch.otherwise);
    if (!wants_value) {
        emit(l, branch);
        return NULL;
    }
    otherwise = cast(l, then->type, otherwise);
    if (branch.body.count + branch.otherwise.count == 0 && then->type->kind != IR_RECORD)
        return choose(l, branch.value, then, otherwise);
    value_ref result = emit_declaration(l, "chosen", then->type);
    ir_assign(l->arena, &branch.body, result, then)->loc = l->loc;
    ir_assign(l->arena, &branch.otherwise, result, otherwise)->loc = l->loc;
    emit(l, branch);
    return result;
}

static value_ref function_pointer(struct lowering *l, const struct expr *expr)
{
    if (expr->kind == EXPR_NAME)
        obstacle(l, "a pointer to the function '%s'", expr->symbol->name);
    else
        obstacle(l, "a function pointer");
    return unknown(l, ir_pointer_to(l->arena, &ir_u8), NULL, NULL);
}

static value_ref lower_cast(struct lowering *l, const struct expr *expr)
{
    const struct expr *operand = expr->cast.operand;
    if (expr->cast.kind == CAST_FUNCTION_DECAY)
        return function_pointer(l, operand);
    if (expr->cast.kind == CAST_ARRAY_DECAY)
        return pointer_to(l, lower_lvalue(l, operand));
    if (!expr->cast.is_implicit)
        evaluate_lengths(l, expr->type,
                         (struct token_range){expr->tokens.first, operand->tokens.first - 1});
    if (expr->type->kind == TYPE_BOOL)
        return cast(l, &ir_u8, lower_condition(l, operand));

    /* A constant such as (double)M_PIl needs no long double on the device. */
    long double real;
    if (operand->type->kind == TYPE_LDOUBLE &&
        (expr->type->kind == TYPE_DOUBLE || expr->type->kind == TYPE_FLOAT) &&
        const_float(expr, &real))
        return ir_real(l->arena, lower_type(l, expr->type), (double)real);
    return lower_conversion(
        l, is_complex(operand) ? lower_complex(l, operand).re : lower_value(l, operand),
        expr->type);
}

static value_ref lower_unary(struct lowering *l, const struct expr *expr)
{
    enum op op = expr->unary.op;
    if (op != OP_REAL && op != OP_IMAG)
        return unary(l, op == OP_NEGATE ? IR_NEGATE : IR_BIT_NOT,
                     lower_value(l, expr->unary.operand));
    struct complex_parts z = lower_complex(l, expr->unary.operand);
    z = convert_complex(l, z, z.re->type);
    return op == OP_REAL ? z.re : z.im;
}

static value_ref lower_binary(struct lowering *l, const struct expr *expr)
{
    value_ref left, right;
    lower_operands(l, expr, &left, &right);
    if (expr->binary.right->type->kind != TYPE_POINTER)
        return operate(l, expr->binary.op, expr->type, left, right);
    value_ref distance = binary(l, IR_SUB, left, cast(l, left->type, right));
    return binary(l, IR_DIV, distance, flat_count(l, expr->binary.left->type->base));
}

static value_ref lower_sizeof(struct lowering *l, const struct expr *expr)
{
    const struct type *type = expr->size_of.type;
    if (expr->size_of.operand)
        lower_lvalue(l, expr->size_of.operand);
    else
        evaluate_lengths(l, type, expr->tokens);
    return cast(l, &ir_u64,
                binary_int(l, IR_MUL, flat_count(l, type), lower_target_type(l, type)->size));
}

static value_ref lower_address(struct lowering *l, const struct expr *expr)
{
    if (expr->operand->type->kind == TYPE_FUNCTION)
        return function_pointer(l, expr->operand);
    struct lvalue object = lower_lvalue(l, expr->operand);
    value_ref pointer =
        object.form == LVALUE_PLAIN ? address_of(l, object.place) : pointer_to(l, object);
    return cast(l, lower_type(l, expr->type), pointer);
}

static bool works_on_parts(const struct expr *expr)
{
    return is_complex(expr) && (expr->kind == EXPR_FLOATING || expr->kind == EXPR_UNARY ||
                                expr->kind == EXPR_BINARY || expr->kind == EXPR_CAST);
}

value_ref lower_value(struct lowering *l, const struct expr *expr)
{
    l->work++;
    if (expr->type->kind == TYPE_VOID) {
        lower_effects(l, expr);
        return NULL;
    }
    if (works_on_parts(expr))
        return complex_place(l, expr->type, lower_complex(l, expr));
    if (is_condition(expr))
        return cast(l, lower_type(l, expr->type), lower_condition(l, expr));
    switch (expr->kind) {
    case EXPR_INTEGER:
        return constant(l, lower_type(l, expr->type), expr->integer);
    case EXPR_FLOATING: {
        const struct ir_type *type = lower_type(l, expr->type);
        return type->kind == IR_FLOAT ? ir_real(l->arena, type, (double)expr->floating)
                                      : unknown(l, type, NULL, NULL);
    }
    case EXPR_NAME:
    case EXPR_STRING:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_MEMBER:
    case EXPR_COMPOUND_LITERAL:
        if (expr->type->kind == TYPE_FUNCTION)
            return function_pointer(l, expr);
        return load(l, lower_lvalue(l, expr));
    case EXPR_ADDRESS:
        return lower_address(l, expr);
    case EXPR_UNARY:
        return lower_unary(l, expr);
    case EXPR_BINARY:
        return lower_binary(l, expr);
    case EXPR_COMMA:
        lower_effects(l, expr->binary.left);
        return lower_value(l, expr->binary.right);
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        return lower_update(l, expr, true);
    case EXPR_CONDITIONAL:
        return lower_conditional(l, expr, true);
    case EXPR_CAST:
        return lower_cast(l, expr);
    case EXPR_CALL:
        return lower_call(l, expr, true);
    case EXPR_SIZEOF:
        return lower_sizeof(l, expr);
    case EXPR_STATEMENT:
        return lower_statement_expr(l, expr->block, true);
    default:
        obstacle(l, expr->kind == EXPR_VA_ARG ? "'va_arg'" : "the address of a label");
        return unknown(l, lower_type(l, expr->type), NULL, NULL);
    }
}

void lower_effects(struct lowering *l, const struct expr *expr)
{
    l->work++;
    switch (expr->kind) {
    case EXPR_NAME:
        break;
    case EXPR_DEREF:
        lower_effects(l, expr->operand);
        break;
    case EXPR_CAST:
        evaluate_lengths(l, expr->type, expr->tokens);
        lower_effects(l, expr->cast.operand);
        break;
    case EXPR_COMMA:
        lower_effects(l, expr->binary.left);
        lower_effects(l, expr->binary.right);
        break;
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        lower_update(l, expr, false);
        break;
    case EXPR_CONDITIONAL:
        lower_conditional(l, expr, false);
        break;
    case EXPR_CALL:
        lower_call(l, expr, false);
        break;
    case EXPR_STATEMENT:
        lower_statement_expr(l, expr->block, false);
        break;
    default:
        if (expr_has_side_effects(expr) && expr->type->kind != TYPE_VOID)
            lower_value(l, expr);
    }
}
