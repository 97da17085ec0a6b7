/* Atomic statements on complex numbers, which are wider than any atomic instruction.
 *
 * Sums that nothing looks at add their two parts one after the other. Anything else locks the
 * number, by swapping its real part for a signalling NaN that no arithmetic gives. The two ways do
 * not mix, so a unit that needs the lock uses it throughout. */
#include "ir/rewrite.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/walk.h"

/* The bits of two signalling NaNs, with arbitrary payloads. */
static const int64_t locked_double = 0x7ff4c10c4ed0c10c, locked_float = 0x7fa4c10c;

static bool is_plain_sum(const struct atomic *atomic)
{
    const struct expr *sum = atomic->value ? expr_without_implicit_casts(atomic->value) : NULL;
    while (sum && sum->kind == EXPR_CAST && sum->cast.operand->type->kind == TYPE_COMPLEX)
        sum = sum->cast.operand;
    if (atomic->captures.count > 0 || !sum || sum->kind != EXPR_BINARY)
        return false;
    return sum->binary.op == OP_ADD || sum->binary.op == OP_SUB;
}

struct lock_search {
    struct arena *arena;
    bool found;
};

static bool spot_lock(struct stmt *stmt, void *context)
{
    struct lock_search *search = context;
    struct atomic atomic;
    if (stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_ATOMIC &&
        read_atomic(search->arena, stmt->directive, &atomic))
        search->found |= atomic.target->type->kind == TYPE_COMPLEX && !is_plain_sum(&atomic);
    return !search->found;
}

static bool unit_needs_lock(const struct lowering *l)
{
    struct lock_search search = {.arena = l->arena};
    VEC_EACH (function, l->unit->functions)
        walk_stmt(&(struct visitor){.stmt = spot_lock, .context = &search}, (*function)->body);
    return search.found;
}

struct part_swap {
    const struct ir_var *whole;
    value_ref part;
};

static value_ref swap_part(struct ir_rewrite *rewrite, value_ref expr)
{
    const struct part_swap *swap = rewrite->context;
    return expr->kind == IR_MEMBER && ir_place_var(expr) == swap->whole ? swap->part : NULL;
}

static void add_parts(struct lowering *l, const struct atomic *atomic, struct lvalue target)
{
    const struct ir_var *old = new_local(l, atomic->old);
    struct complex_parts z =
        convert_complex(l, lower_complex(l, atomic->value), lower_type(l, target.type->base));
    for (int imaginary = 0; imaginary <= 1; imaginary++) {
        struct ir_stmt *step = begin_atomic(l, part_of(l, target, imaginary));
        struct part_swap swap = {old, ir_use(l->arena, step->var)};
        struct ir_rewrite rewrite = {.arena = l->arena, .expr = swap_part, .context = &swap};
        step->value = ir_rewrite_expr(&rewrite, imaginary ? z.im : z.re);
    }
}

/* Gives the part's old value. Without a new one, only reads it. */
static value_ref exchange_part(struct lowering *l, struct lvalue target, bool imaginary,
                               value_ref value)
{
    struct ir_stmt *step = begin_atomic(l, part_of(l, target, imaginary));
    step->value = value;
    return ir_use(l->arena, step->var);
}

/* The holder works inside the loop in which the others wait, as they may share its warp. */
static void update_under_lock(struct lowering *l, const struct atomic *atomic, struct lvalue target)
{
    const struct ir_type *part = lower_type(l, target.type->base);
    const struct ir_type *bits = part->size == 8 ? &ir_u64 : &ir_u32;
    value_ref locked = constant(l, bits, part->size == 8 ? locked_double : locked_float);
    emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = new_local(l, atomic->old)});
    value_ref waits = emit_variable(l, "waits", constant(l, &ir_bool, true));
    ir_block *outer =
        emit_into(l, &emit(l, (struct ir_stmt){.kind = IR_WHILE, .value = waits})->body);

    /* Waiting with reads leaves the way clear for the holder's own atomics. */
    open_if(l,
            binary(l, IR_NE, reinterpret(l, bits, exchange_part(l, target, false, NULL)), locked));
    struct complex_parts old = {exchange_part(l, target, false, reinterpret(l, part, locked)),
                                NULL};
    open_if(l, binary(l, IR_NE, reinterpret(l, bits, old.re), locked));
    old.im = exchange_part(l, target, true, NULL);
    store_complex(l, lower_name(l, atomic->old), old);
    struct complex_parts z = atomic->value ? lower_complex(l, atomic->value) : old;
    z = hold_complex(l, convert_complex(l, z, part));
    value_ref replaced = exchange_part(l, target, true, z.im);
    /* This always holds, but the release must then wait until the other part is stored. */
    open_if(l, binary(l, IR_EQ, reinterpret(l, bits, replaced), reinterpret(l, bits, old.im)));
    exchange_part(l, target, false, z.re);
    emit_assign(l, waits, constant(l, &ir_bool, false));
    emit_into(l, outer);
}

bool lower_complex_step(struct lowering *l, const struct atomic *atomic, struct lvalue target)
{
    if (target.type->kind != TYPE_COMPLEX || !type_is_floating(target.type->base) ||
        target.form != LVALUE_PLAIN || target.place->type->kind != IR_RECORD ||
        ir_place_var(target.place))
        return false;
    if (unit_needs_lock(l))
        update_under_lock(l, atomic, target);
    else
        add_parts(l, atomic, target);
    return true;
}
