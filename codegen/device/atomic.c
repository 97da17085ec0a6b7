/* Atomic updates: one built-in call where the dialect has it, else a compare-and-swap loop.
 *
 * The loop compares bits, so it ends even on a NaN, and it only ever computes with a value that
 * the target has held. */
#include "codegen/device/printer.h"

#include "ir/build.h"
#include "ir/walk.h"

/* `old op operand`, or the operand alone. */
struct update {
    bool stores;
    enum ir_op op;
    const struct ir_expr *operand;
};

static bool is_old(const struct ir_expr *expr, const struct ir_stmt *atomic)
{
    return expr->kind == IR_VAR && expr->var == atomic->var;
}

/* These give the same low bits at any width. */
static bool is_modular(enum ir_op op)
{
    return op == IR_ADD || op == IR_SUB || op == IR_BIT_AND || op == IR_BIT_OR || op == IR_BIT_XOR;
}

/* Integer arithmetic in another type, as in `count += 1L`, redone in the target's own. */
static const struct ir_expr *in_own_type(struct arena *arena, const struct ir_expr *value)
{
    const struct ir_expr *inner = value->operands[0];
    if (value->kind != IR_CAST || value->type->kind != IR_INTEGER || value->type->size < 4 ||
        inner->kind != IR_BINARY || !is_modular(inner->op) ||
        inner->operands[0]->type->kind != IR_INTEGER || inner->type->size < value->type->size)
        return value;
    const struct ir_expr *operands[2];
    for (int at = 0; at < 2; at++) {
        const struct ir_expr *operand = inner->operands[at];
        const bool was_own =
            operand->kind == IR_CAST && ir_same_type(operand->operands[0]->type, value->type);
        operands[at] = was_own ? operand->operands[0] : ir_cast(arena, value->type, operand);
    }
    return ir_binary(arena, inner->op, operands[0], operands[1]);
}

/* `a < b ? a : b` of integers, and its like, as a minimum or a maximum. */
static const struct ir_expr *as_extreme(struct arena *arena, const struct ir_expr *value)
{
    const struct ir_expr *test = value->operands[0];
    if (value->kind != IR_SELECT || value->type->kind != IR_INTEGER || test->kind != IR_BINARY ||
        test->op < IR_LT || test->op > IR_GE)
        return value;
    const struct ir_expr *left = test->operands[0], *right = test->operands[1];
    const bool is_less = test->op == IR_LT || test->op == IR_LE;
    if (ir_equal(left, value->operands[1]) && ir_equal(right, value->operands[2]))
        return ir_binary(arena, is_less ? IR_MIN : IR_MAX, left, right);
    if (ir_equal(right, value->operands[1]) && ir_equal(left, value->operands[2]))
        return ir_binary(arena, is_less ? IR_MAX : IR_MIN, left, right);
    return value;
}

/* The operand is null if the statement has no such form. */
static struct update update_of(struct arena *arena, const struct ir_stmt *atomic)
{
    if (!atomic->value || !ir_is_number(atomic->value->type))
        return (struct update){0};
    if (!ir_mentions(atomic->value, atomic->var))
        return (struct update){.stores = true, .operand = atomic->value};
    const struct ir_expr *value = as_extreme(arena, in_own_type(arena, atomic->value));
    if (value->kind != IR_BINARY)
        return (struct update){0};
    const struct ir_expr *left = value->operands[0], *right = value->operands[1];
    if (is_old(left, atomic) && !ir_mentions(right, atomic->var))
        return (struct update){.op = value->op, .operand = right};
    if (is_old(right, atomic) && !ir_mentions(left, atomic->var) && value->op != IR_SUB)
        return (struct update){.op = value->op, .operand = left};
    return (struct update){0};
}

static const struct native_atomic *native_for(const struct dialect *dialect, struct update update)
{
    const struct ir_type *type = update.operand->type;
    for (const struct native_atomic *native = dialect->atomics; native->function; native++) {
        if (native->stores != update.stores || native->op != update.op)
            continue;
        const bool ignores_sign = native->target_type && type->kind == IR_INTEGER &&
                                  (update.stores || is_modular(update.op));
        if (ignores_sign ? native->type->size == type->size : ir_same_type(native->type, type))
            return native;
    }
    return NULL;
}

/* Null if no built-in function does the statement; else sets the function's operand. */
static const struct native_atomic *
find_native(struct printer *printer, const struct ir_stmt *atomic, const struct ir_expr **operand)
{
    struct update update = update_of(printer->arena, atomic);
    if (!update.operand)
        return NULL;
    if (update.op == IR_SUB && !native_for(printer->dialect, update))
        update = (struct update){.op = IR_ADD,
                                 .operand = ir_unary(printer->arena, IR_NEGATE, update.operand)};
    *operand = update.operand;
    return native_for(printer->dialect, update);
}

bool is_plain_call(struct printer *printer, const struct ir_stmt *atomic)
{
    const struct ir_expr *operand;
    return !usage_of(&printer->usage, atomic->var)->is_mentioned &&
           find_native(printer, atomic, &operand);
}

static void print_result(struct printer *printer, const struct ir_stmt *atomic, struct code call)
{
    if (!usage_of(&printer->usage, atomic->var)->is_mentioned) {
        lay_out_fields(&printer->out, "%s;", call.text);
        return;
    }
    bind_var(printer, atomic->var);
    print_local(printer, atomic->var, call.text);
}

static void print_native(struct printer *printer, const struct ir_stmt *atomic,
                         const struct native_atomic *native, const struct ir_expr *operand)
{
    struct code target = print_address(printer, atomic->target);
    struct code amount = print_expr(printer, operand);
    if (native->target_type) {
        target =
            cast_code(printer, arena_format(printer->arena, "%s *", native->target_type), target);
        amount = cast_code(printer, native->target_type, print_converted(printer, operand));
    }
    const char *const arguments[] = {target.text, amount.text};
    print_result(printer, atomic, call_code(printer, native->function, 2, arguments));
}

static void print_swap_loop(struct printer *printer, const struct ir_stmt *atomic)
{
    const struct ir_type *type = atomic->target->type;
    const struct piece_arguments variant = {type->kind == IR_POINTER ? &ir_u64 : type,
                                            place_space(atomic->target), 8 * (int)type->size};
    const bool is_narrow = type->size < 4;
    const char *target = print_address(printer, atomic->target).text;
    const struct code load = call_code(
        printer, use_piece_for(printer, is_narrow ? PIECE_NARROW_LOAD : PIECE_LOAD, variant), 1,
        &target);
    if (!atomic->value) {
        print_result(printer, atomic, load);
        return;
    }
    const char *old = bind_var(printer, atomic->var);
    usage_of(&printer->usage, atomic->var)->is_changed = true;
    print_local(printer, atomic->var, load.text);
    const char *const arguments[] = {
        target,
        arena_format(printer->arena, "&%s", old),
        print_value_for(printer, atomic->target, atomic->value),
    };
    const char *replace =
        use_piece_for(printer, is_narrow ? PIECE_NARROW_REPLACE : PIECE_REPLACE, variant);
    lay_out_fields(&printer->out, "while (!%s) {}", call_code(printer, replace, 3, arguments).text);
}

void print_atomic(struct printer *printer, const struct ir_stmt *stmt)
{
    if (stmt->target->type->size == 8)
        use_piece(printer, PIECE_WIDE_ATOMICS);
    const struct ir_expr *operand;
    const struct native_atomic *native = find_native(printer, stmt, &operand);
    if (native)
        print_native(printer, stmt, native, operand);
    else
        print_swap_loop(printer, stmt);
}
