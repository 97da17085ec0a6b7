#include "analysis/range.h"

#include "ir/build.h"
#include "ir/walk.h"

static const int64_t BEYOND_ANY_ARRAY = INT64_C(1) << 40;

/* In a chain such as y = x * x % m, z = y * y % m, each link multiplies both the work and the size
 * of the bounds. Past these limits, a part counts as one that cannot be bounded. */
enum { MOST_ATOMS = 2000, MOST_BOUND_NODES = 5000 };

struct query {
    const struct accesses *accesses;
    int atoms; /* Those that it has looked into so far. */
};

static bool bound_expr(struct query *query, const struct ir_expr *value, struct range *range);

static bool is_too_large(struct range range)
{
    return ir_has_more_nodes(range.low, MOST_BOUND_NODES) ||
           ir_has_more_nodes(range.high, MOST_BOUND_NODES);
}

static struct range constant_range(struct arena *arena, int64_t low, int64_t high)
{
    return (struct range){ir_int(arena, &ir_i64, low), ir_int(arena, &ir_i64, high)};
}

static struct range bound_by_bound(struct arena *arena, enum ir_op op, struct range a,
                                   struct range b)
{
    return (struct range){ir_binary(arena, op, a.low, b.low), ir_binary(arena, op, a.high, b.high)};
}

static struct range hull(struct arena *arena, struct range a, struct range b)
{
    return (struct range){ir_binary(arena, IR_MIN, a.low, b.low),
                          ir_binary(arena, IR_MAX, a.high, b.high)};
}

/* `a op factor`, for an operator that is monotonic in its left operand. */
static struct range scaled(struct arena *arena, enum ir_op op, struct range a,
                           const struct ir_expr *factor)
{
    const struct ir_expr *x = ir_binary(arena, op, a.low, factor),
                         *y = ir_binary(arena, op, a.high, factor);
    if (factor->kind == IR_INT)
        return factor->integer < 0 ? (struct range){y, x} : (struct range){x, y};
    return (struct range){ir_binary(arena, IR_MIN, x, y), ir_binary(arena, IR_MAX, x, y)};
}

static struct range product(struct arena *arena, struct range a, struct range b)
{
    if (ir_equal(a.low, a.high))
        return scaled(arena, IR_MUL, b, a.low);
    if (ir_equal(b.low, b.high))
        return scaled(arena, IR_MUL, a, b.low);
    return hull(arena, scaled(arena, IR_MUL, a, b.low), scaled(arena, IR_MUL, a, b.high));
}

static bool index_range(struct query *query, const struct ir_stmt *loop, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    struct range first, limit;
    if (!bound_expr(query, loop->value, &first) || !bound_expr(query, loop->limit, &limit))
        return false;
    if (counts_up(loop))
        *range = (struct range){first.low,
                                ir_binary_int(arena, IR_SUB, limit.high, loop->compare == IR_LT)};
    else
        *range = (struct range){ir_binary_int(arena, IR_ADD, limit.low, loop->compare == IR_GT),
                                first.high};
    return true;
}

static bool remainder_range(struct query *query, const struct ir_expr *expr, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    struct range left, right;
    if (!bound_expr(query, expr->operands[1], &right))
        return false;
    const struct ir_expr *magnitude =
        ir_binary(arena, IR_MAX, right.high, ir_unary(arena, IR_NEGATE, right.low));
    range->high = ir_binary_int(arena, IR_SUB, magnitude, 1);
    range->low = ir_unary(arena, IR_NEGATE, range->high);
    if (!expr->type->is_signed) /* A divisor past 2^63 reads as negative, and bounds nothing. */
        *range = (struct range){ir_int(arena, &ir_i64, 0),
                                ir_select(arena, ir_binary_int(arena, IR_LT, right.low, 0),
                                          ir_int(arena, &ir_i64, BEYOND_ANY_ARRAY),
                                          ir_binary_int(arena, IR_SUB, right.high, 1))};
    else if (bound_expr(query, expr->operands[0], &left))
        range->low =
            ir_binary(arena, IR_MAX, range->low, ir_binary_int(arena, IR_MIN, left.low, 0));
    return true;
}

/* x & mask. A negative mask keeps the high bits, so only x's own range bounds the result. */
static bool masked_range(struct query *query, const struct ir_expr *expr, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    const struct ir_expr *mask = ir_cast(arena, &ir_i64, expr->operands[1]);
    const struct ir_expr *zero = ir_int(arena, &ir_i64, 0);
    const struct ir_expr *is_low = ir_binary(arena, IR_GE, mask, zero);
    struct range left;
    if (!is_invariant(mask))
        return false;
    *range = (struct range){zero, mask};
    if (ir_is_int(is_low, true) || ir_same_type(expr->type, &ir_u32))
        return true;
    if (!bound_expr(query, expr->operands[0], &left))
        return false;
    const struct ir_expr *stays_positive =
        ir_binary(arena, IR_OR, is_low, ir_binary(arena, IR_GE, left.low, zero));
    range->low = ir_select(arena, stays_positive, zero, ir_binary(arena, IR_ADD, left.low, mask));
    range->high = ir_select(arena, is_low, mask, left.high);
    return true;
}

/* The top bits of an unsigned hash, whose operand has wrapped: only its type bounds that. */
static bool top_bits_range(struct arena *arena, const struct ir_expr *expr, struct range *range)
{
    const struct ir_expr *right = expr->operands[1];
    if (expr->type->is_signed || right->kind != IR_INT || right->integer <= 0 ||
        (expr->op != IR_SHR && expr->op != IR_DIV))
        return false;
    const struct ir_expr *most = ir_binary(arena, expr->op, ir_int(arena, expr->type, -1), right);
    const int half = 4 * (int)expr->type->size;
    if (most->kind != IR_INT || (uint64_t)most->integer >> half != 0)
        return false;
    *range = constant_range(arena, 0, most->integer);
    return true;
}

static bool binary_range(struct query *query, const struct ir_expr *expr, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    const struct ir_expr *right = expr->operands[1];
    const bool by_positive = right->kind == IR_INT && right->integer > 0;
    if (expr->op == IR_MOD)
        return remainder_range(query, expr, range);
    if (expr->op == IR_BIT_AND)
        return masked_range(query, expr, range);
    if (top_bits_range(arena, expr, range))
        return true;
    struct range a, b;
    if (!bound_expr(query, expr->operands[0], &a) || !bound_expr(query, right, &b))
        return false;
    if (expr->op == IR_MIN || expr->op == IR_MAX)
        *range = bound_by_bound(arena, expr->op, a, b);
    else if ((expr->op == IR_DIV || expr->op == IR_SHR) && by_positive)
        *range = scaled(arena, expr->op, a, b.low);
    else
        return false;
    return true;
}

static bool atom_range(struct query *query, const struct ir_expr *atom, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    struct range a, b;
    if (atom->kind == IR_VAR) {
        const struct ir_stmt *loop = table_get(&query->accesses->indices, atom->var);
        const struct ir_expr *loaded = table_get(&query->accesses->loaded, atom->var);
        if (loop)
            return index_range(query, loop, range);
        if (loaded && !ir_mentions(loaded, atom->var) && bound_expr(query, loaded, range))
            return true;
    }
    if (atom->kind == IR_BINARY && atom->operands[0]->type->kind == IR_INTEGER &&
        binary_range(query, atom, range))
        return true;
    if (atom->kind == IR_SELECT && bound_expr(query, atom->operands[1], &a) &&
        bound_expr(query, atom->operands[2], &b)) {
        *range = hull(arena, a, b);
        return true;
    }
    if (atom->type->kind == IR_BOOL ||
        (atom->kind == IR_CAST && atom->operands[0]->type->kind == IR_BOOL)) {
        *range = constant_range(arena, 0, 1);
        return true;
    }
    if (atom->type->kind != IR_INTEGER || atom->type->size > 2)
        return false;
    const int64_t values = INT64_C(1) << 8 * atom->type->size;
    *range = atom->type->is_signed ? constant_range(arena, -values / 2, values / 2 - 1)
                                   : constant_range(arena, 0, values - 1);
    return true;
}

static bool bound_poly(struct query *query, struct poly value, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    struct poly fixed = {0};
    *range = constant_range(arena, 0, 0);
    VEC_EACH (term, value.terms) {
        struct poly_term factor = {.coefficient = term->coefficient};
        struct range varying = constant_range(arena, 1, 1), part;
        VEC_EACH (atom, term->atoms) {
            if (is_invariant(*atom))
                VEC_PUSH(arena, factor.atoms, *atom);
            else if (++query->atoms <= MOST_ATOMS && atom_range(query, *atom, &part) &&
                     !is_too_large(part) && !is_too_large(varying))
                varying = product(arena, varying, part);
            else
                return false;
        }
        if (factor.atoms.count == term->atoms.count) {
            fixed = poly_add(arena, fixed, poly_of_term(arena, factor));
            continue;
        }
        part =
            scaled(arena, IR_MUL, varying, poly_expr(arena, poly_of_term(arena, factor), &ir_i64));
        *range = bound_by_bound(arena, IR_ADD, *range, part);
    }
    const struct ir_expr *offset = poly_expr(arena, fixed, &ir_i64);
    *range = bound_by_bound(arena, IR_ADD, *range, (struct range){offset, offset});
    return true;
}

/* A value that left its type's range has wrapped, and may then be anything in that range. */
static struct range unless_wrapped(struct arena *arena, struct range range,
                                   const struct ir_type *type)
{
    const int64_t least = type->is_signed ? INT32_MIN : 0;
    const int64_t most = type->is_signed ? INT32_MAX : UINT32_MAX;
    const struct ir_expr *fits =
        ir_binary(arena, IR_AND, ir_binary_int(arena, IR_GE, range.low, least),
                  ir_binary_int(arena, IR_LE, range.high, most));
    /* A chain of large factors may overflow the bounds themselves. */
    fits = ir_binary(arena, IR_AND, fits, ir_binary(arena, IR_LE, range.low, range.high));
    const struct range all = constant_range(arena, least, most);
    return (struct range){ir_select(arena, fits, range.low, all.low),
                          ir_select(arena, fits, range.high, all.high)};
}

static bool bound_expr(struct query *query, const struct ir_expr *value, struct range *range)
{
    struct arena *arena = query->accesses->arena;
    value = see_through(query->accesses, value);
    if (is_invariant(value)) {
        range->low = range->high = ir_cast(arena, &ir_i64, value);
        return true;
    }
    if (value->kind == IR_CAST && value->type->size == 8 &&
        value->operands[0]->type->kind == IR_INTEGER)
        return bound_expr(query, value->operands[0], range);
    if (value->kind == IR_BINARY && value->type->size == 8 &&
        (value->op == IR_ADD || value->op == IR_SUB)) {
        struct range a, b;
        if (!bound_expr(query, value->operands[0], &a) ||
            !bound_expr(query, value->operands[1], &b))
            return false;
        *range = bound_by_bound(arena, value->op, a,
                                value->op == IR_ADD ? b : (struct range){b.high, b.low});
        return true;
    }
    bool may_wrap = false;
    if (!bound_poly(query, poly_of(query->accesses, value, &may_wrap), range))
        return false;
    if (may_wrap)
        *range = unless_wrapped(arena, *range, value->type);
    return !may_wrap || value->type->size == 4;
}

bool poly_range(const struct accesses *accesses, struct poly value, struct range *range)
{
    return bound_poly(&(struct query){.accesses = accesses}, value, range);
}

bool expr_range(const struct accesses *accesses, const struct ir_expr *value, struct range *range)
{
    return bound_expr(&(struct query){.accesses = accesses}, value, range);
}

bool trip_range(const struct accesses *accesses, const struct ir_stmt *loop, struct range *range)
{
    return expr_range(accesses, trip_count(accesses, loop), range);
}

void extend_range(struct arena *arena, struct range *range, struct range more)
{
    *range = range->low ? hull(arena, *range, more) : more;
}
