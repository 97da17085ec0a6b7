#include "analysis/extreme.h"

#include "ir/build.h"
#include "ir/walk.h"

/* Each further bound of a variable multiplies the text of the result. */
enum { MOST_BOUNDS = 2, MOST_ELIMINATIONS = 64 };

typedef VEC(struct poly) poly_list;

struct search {
    const struct accesses *accesses;
    struct arena *arena;
    const struct access *access;
    ir_expr_list guards; /* The access's, then those of the choices that are being tried. */
    enum range_end side;
    int steps;
    struct extreme found;
};

static void assume_not_negative(struct search *search, struct poly value)
{
    const struct ir_expr *holds =
        ir_binary_int(search->arena, IR_GE, poly_expr(search->arena, value, &ir_i64), 0);
    search->found.assumes = ir_binary(search->arena, IR_AND, search->found.assumes, holds);
}

/* ---- The bounds of one variable */

static bool loop_bound(struct search *search, const struct ir_stmt *loop, enum range_end side,
                       struct poly *bound)
{
    bool is_limit = counts_up(loop) == (side == GREATEST), may_wrap = false;
    *bound = poly_of(search->accesses, is_limit ? loop->limit : loop->value, &may_wrap);
    if (is_limit && (loop->compare == IR_LT || loop->compare == IR_GT))
        *bound = poly_add_constant(search->arena, *bound, -side);
    return !may_wrap;
}

/* Whether an unsigned long is sure to be small, and so compares as its polynomial does. */
static bool is_sum_of_indices(const struct accesses *accesses, struct poly value)
{
    VEC_EACH (term, value.terms) {
        if (term->coefficient < 0)
            return false;
        VEC_EACH (atom, term->atoms)
            if ((*atom)->kind != IR_VAR || !table_get(&accesses->indices, (*atom)->var) ||
                (*atom)->type->is_signed)
                return false;
    }
    return true;
}

/* The bound that one guard sets. `own` is that of the variable's loop, or null. */
static bool guard_bound(struct search *search, const struct ir_expr *guard,
                        const struct ir_var *var, enum range_end side, const struct poly *own,
                        struct poly *bound)
{
    struct arena *arena = search->arena;
    if (guard->kind != IR_BINARY || !ir_is_comparison(guard->op) ||
        guard->operands[0]->type->kind != IR_INTEGER)
        return false;
    bool is_reversed = guard->op == IR_GT || guard->op == IR_GE, may_wrap = false;
    struct poly small = poly_of(search->accesses, guard->operands[is_reversed], &may_wrap);
    struct poly large = poly_of(search->accesses, guard->operands[!is_reversed], &may_wrap);
    struct poly stride, rest;
    int64_t sign;
    if (may_wrap || !poly_split(arena, poly_sub(arena, large, small), var, &stride, &rest) ||
        !poly_is_constant(stride, &sign) || (sign != 1 && sign != -1))
        return false;
    *bound = poly_scale(arena, rest, -sign); /* Where the two sides are equal. */
    if (guard->op == IR_EQ)
        return true;
    if (guard->op == IR_NE ? !own || !poly_equal(*own, *bound) : sign == side)
        return false;
    if (guard->op != IR_LE && guard->op != IR_GE)
        *bound = poly_add_constant(arena, *bound, -side);
    const struct ir_type *type = guard->operands[0]->type;
    if (guard->op == IR_NE || type->is_signed || type->size < ir_u64.size ||
        is_sum_of_indices(search->accesses, large))
        return true;
    if (poly_is_invariant(large))
        assume_not_negative(search, large);
    return poly_is_invariant(large);
}

static bool mentions_inner_index(const struct search *search, struct poly value, int depth)
{
    for (int inner = depth; inner < search->access->loops.count; inner++)
        if (poly_mentions(value, search->access->loops.items[inner]->var))
            return true;
    return false;
}

/* Those of the guards, or else that of the loop. They name only the `depth` outermost indices. */
static poly_list bounds_of(struct search *search, const struct ir_var *var, enum range_end side,
                           int depth)
{
    const struct ir_stmt *loop = table_get(&search->accesses->indices, var);
    struct poly own, bound;
    bool has_own = loop && loop_bound(search, loop, side, &own);
    poly_list bounds = {0};
    VEC_EACH (guard, search->guards)
        if (bounds.count < MOST_BOUNDS &&
            guard_bound(search, *guard, var, side, has_own ? &own : NULL, &bound) &&
            !mentions_inner_index(search, bound, depth))
            VEC_PUSH(search->arena, bounds, bound);
    search->found.used_guard |= bounds.count > 0 && search->access->guards.count > 0;
    if (bounds.count == 0 && has_own)
        VEC_PUSH(search->arena, bounds, own);
    return bounds;
}

/* ---- Replacing variables by their bounds */

static const struct ir_expr *eliminate(struct search *search, struct poly value, int depth);

/* The tightest of what each of the variable's bounds leads to, or null. */
static const struct ir_expr *eliminate_variable(struct search *search, struct poly value,
                                                const struct ir_var *var, int depth)
{
    struct arena *arena = search->arena;
    struct poly stride, rest;
    if (++search->steps > MOST_ELIMINATIONS || !poly_split(arena, value, var, &stride, &rest) ||
        stride.terms.count == 0 || !poly_is_invariant(stride))
        return NULL;
    /* A stride such as `n` is taken to have the sign that it is written with. */
    int sign = stride.terms.items[0].coefficient < 0 ? -1 : 1;
    poly_list bounds = bounds_of(search, var, (enum range_end)(sign * search->side), depth);
    const struct ir_expr *best = NULL;
    VEC_EACH (bound, bounds) {
        const struct ir_expr *each =
            eliminate(search, poly_add(arena, rest, poly_mul(arena, stride, *bound)), depth);
        if (each)
            best =
                best ? ir_binary(arena, search->side == LEAST ? IR_MAX : IR_MIN, best, each) : each;
    }
    if (best)
        assume_not_negative(search, poly_scale(arena, stride, sign));
    return best;
}

/* Each arm of a ?: is bounded under its own condition, so a clamp or a wrap-around is seen. */
static const struct ir_expr *eliminate_choice(struct search *search, struct poly value,
                                              const struct ir_expr *choice, int depth)
{
    struct arena *arena = search->arena;
    const struct ir_expr *conditions[] = {choice->operands[0],
                                          ir_unary(arena, IR_NOT, choice->operands[0])};
    const struct ir_expr *bounds[COUNT_OF(conditions)];
    const ir_expr_list guards = search->guards;
    for (int arm = 0; arm < COUNT_OF(conditions); arm++) {
        bool may_wrap = false;
        struct poly chosen = poly_of(search->accesses, choice->operands[1 + arm], &may_wrap);
        if (may_wrap || ++search->steps > MOST_ELIMINATIONS)
            return NULL;
        search->guards.capacity = 0; /* Its items are shared. */
        VEC_PUSH(arena, search->guards, conditions[arm]);
        bounds[arm] = eliminate(search, poly_replace_atom(arena, value, choice, chosen), depth);
        search->guards = guards;
        if (!bounds[arm])
            return NULL;
    }
    return ir_binary(arena, search->side == LEAST ? IR_MIN : IR_MAX, bounds[0], bounds[1]);
}

/* The loops from `depth` inwards have been dealt with. */
static const struct ir_expr *eliminate(struct search *search, struct poly value, int depth)
{
    const struct ir_expr *found = NULL;
    VEC_EACH (term, value.terms)
        VEC_EACH (atom, term->atoms)
            if (!found && (*atom)->kind == IR_SELECT && !is_invariant(*atom))
                found = eliminate_choice(search, value, *atom, depth);
    VEC_EACH (term, value.terms)
        VEC_EACH (atom, term->atoms)
            if (!found && (*atom)->kind == IR_VAR &&
                table_get(&search->accesses->loaded, (*atom)->var))
                found = eliminate_variable(search, value, (*atom)->var, depth);
    while (!found && depth > 0) {
        depth--;
        const struct ir_var *index = search->access->loops.items[depth]->var;
        if (poly_mentions(value, index))
            found = eliminate_variable(search, value, index, depth);
    }
    struct range range;
    if (found || !poly_range(search->accesses, value, &range))
        return found;
    return search->side == LEAST ? range.low : range.high;
}

struct extreme find_extreme(const struct accesses *accesses, const struct access *access,
                            struct poly value, enum range_end side)
{
    struct search search = {
        .accesses = accesses,
        .arena = accesses->arena,
        .access = access,
        .guards = access->guards,
        .side = side,
        .found.assumes = ir_int(accesses->arena, &ir_bool, true),
    };
    const struct ir_expr *bound = eliminate(&search, value, access->loops.count);
    search.found.value = bound;
    return search.found;
}

static const struct ir_expr *unconditional_extreme(const struct accesses *accesses,
                                                   const struct access *access, struct poly value,
                                                   enum range_end side)
{
    struct extreme extreme = find_extreme(accesses, access, value, side);
    struct range range;
    if (extreme.value && ir_is_int(extreme.assumes, true))
        return extreme.value;
    if (!poly_range(accesses, value, &range))
        return NULL;
    return side == LEAST ? range.low : range.high;
}

bool range_at_access(const struct accesses *accesses, const struct access *access,
                     struct poly value, struct range *range)
{
    range->low = unconditional_extreme(accesses, access, value, LEAST);
    range->high = unconditional_extreme(accesses, access, value, GREATEST);
    return range->low && range->high;
}
