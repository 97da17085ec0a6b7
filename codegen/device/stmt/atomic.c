/* Atomic updates: one built-in call where the dialect has it, else a compare-and-swap loop.
 *
 * The loop compares bits, so it ends even on a NaN, and it only ever computes with a value that
 * the target has held. */
#include "codegen/device/stmt/stmt.h"

#include "codegen/device/origin.h"
#include "ir/build.h"
#include "ir/update.h"
#include "ir/walk.h"

static const struct native_atomic *native_for(const struct dialect *dialect,
                                              struct ir_update update)
{
    const struct ir_type *type = update.operand->type;
    for (const struct native_atomic *native = dialect->atomics; native->function; native++) {
        if (native->stores != update.stores || native->op != update.op)
            continue;
        const bool ignores_sign = native->target_type && type->kind == IR_INTEGER &&
                                  (update.stores || ir_is_modular(update.op));
        if (ignores_sign ? native->type->size == type->size : ir_same_type(native->type, type))
            return native;
    }
    return NULL;
}

/* Null if no built-in function does the statement; else sets the function's operand. */
static const struct native_atomic *
find_native(struct printer *printer, const struct ir_stmt *atomic, const struct ir_expr **operand)
{
    struct ir_update update = ir_update_of(printer->arena, atomic);
    if (!update.operand)
        return NULL;
    if (update.op == IR_SUB && !native_for(printer->dialect, update))
        update = (struct ir_update){.op = IR_ADD,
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
        lay_out_code(&printer->out, "%s;", call.text);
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
    lay_out_code(&printer->out, "while (!%s) {}", call_code(printer, replace, 3, arguments).text);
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
