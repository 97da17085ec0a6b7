#include "analysis/symbolic.h"

#include "analysis/access.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"

/* Past these sizes an expression stays an atom, which keeps the analysis close to linear. */
enum { MAX_DEFINITION_NODES = 200, MAX_PRODUCT_TERMS = 64 };

static bool has_stable_address(const struct accesses *accesses, const struct ir_expr *place)
{
    if (place->kind == IR_VAR)
        return true;
    const struct ir_expr *base = place->operands[0];
    if (place->kind == IR_MEMBER)
        return has_stable_address(accesses, base);
    return place->kind == IR_INDEX && is_stable(accesses, place->operands[1]) &&
           (base->type->kind == IR_POINTER ? is_stable(accesses, base)
                                           : has_stable_address(accesses, base));
}

bool is_stable(const struct accesses *accesses, const struct ir_expr *expr)
{
    switch (expr->kind) {
    case IR_VAR:
        return expr->var->storage != IR_LOCAL || table_get(&accesses->indices, expr->var) ||
               table_get(&accesses->definitions, expr->var) ||
               table_get(&accesses->loaded, expr->var);
    case IR_INDEX:
    case IR_MEMBER:
        return false;
    case IR_ADDRESS:
    case IR_LINK:
        return has_stable_address(accesses, expr->operands[0]);
    default:
        break;
    }
    for (int at = 0; at < expr->operand_count; at++)
        if (!is_stable(accesses, expr->operands[at]))
            return false;
    return expr->type->kind != IR_OPAQUE;
}

const struct ir_expr *see_through(const struct accesses *accesses, const struct ir_expr *expr)
{
    struct ir_rewrite rewrite = {.arena = accesses->arena, .replacements = accesses->definitions};
    return ir_rewrite_expr(&rewrite, expr);
}

struct survey {
    struct accesses *accesses;
    struct table changed;
};

static void note_change(struct survey *survey, const struct ir_expr *place)
{
    const struct ir_var *var = ir_place_var(place);
    if (var)
        table_put(survey->accesses->arena, &survey->changed, var, var);
}

static bool note_address(const struct ir_expr *expr, void *survey)
{
    if (expr->kind == IR_ADDRESS)
        note_change(survey, expr->operands[0]);
    return false;
}

static bool note_changes(struct ir_stmt *stmt, void *survey)
{
    if (stmt->target)
        note_change(survey, stmt->target);
    return ir_any_own_expr(stmt, note_address, survey);
}

static bool note_definition(struct ir_stmt *stmt, void *context)
{
    const struct survey *survey = context;
    struct accesses *accesses = survey->accesses;
    if (stmt->kind == IR_FOR)
        table_put(accesses->arena, &accesses->indices, stmt->var, stmt);
    if (stmt->kind != IR_DECLARE || !stmt->value || table_get(&survey->changed, stmt->var))
        return false;
    const struct ir_expr *value = see_through(accesses, stmt->value);
    const bool is_plain =
        !ir_has_more_nodes(value, MAX_DEFINITION_NODES) && is_stable(accesses, value);
    table_put(accesses->arena, is_plain ? &accesses->definitions : &accesses->loaded, stmt->var,
              value);
    return false;
}

void find_definitions(struct accesses *accesses)
{
    struct survey survey = {.accesses = accesses};
    ir_any_stmt(&accesses->loop->nest, note_changes, &survey);
    ir_any_stmt(&accesses->loop->nest, note_definition, &survey);
}

/* ---- Invariants */

static bool varies(const struct ir_expr *expr, void *context)
{
    (void)context;
    switch (expr->kind) {
    case IR_VAR:
        return expr->var->storage != IR_VALUE;
    case IR_INDEX:
    case IR_MEMBER:
    case IR_ADDRESS:
    case IR_LINK:
    case IR_GRID:
    case IR_CALL: /* The device's math library may round otherwise than the host's. */
        return true;
    case IR_BINARY: /* And the device may fuse a multiply and an add. */
        return expr->type->kind == IR_FLOAT && (expr->op == IR_ADD || expr->op == IR_SUB);
    default:
        return expr->type->kind == IR_OPAQUE;
    }
}

bool is_invariant(const struct ir_expr *expr)
{
    return !ir_any_expr(expr, varies, NULL);
}

bool poly_is_invariant(struct poly a)
{
    VEC_EACH (term, a.terms)
        VEC_EACH (atom, term->atoms)
            if (!is_invariant(*atom))
                return false;
    return true;
}

void split_invariant(struct arena *arena, const struct poly_term *term, struct poly *factor,
                     struct poly *varying)
{
    struct poly_term fixed = {.coefficient = term->coefficient}, others = {.coefficient = 1};
    VEC_EACH (atom, term->atoms) {
        struct poly_term *part = is_invariant(*atom) ? &fixed : &others;
        VEC_PUSH(arena, part->atoms, *atom);
    }
    *factor = poly_of_term(arena, fixed);
    *varying = poly_of_term(arena, others);
}

struct poly invariant_multiple(struct arena *arena, struct poly sum, struct poly product)
{
    struct poly multiple = {0}, factor, varying;
    VEC_EACH (term, sum.terms) {
        split_invariant(arena, term, &factor, &varying);
        if (poly_equal(varying, product))
            multiple = poly_add(arena, multiple, factor);
    }
    return multiple;
}

/* ---- Polynomials */

static struct poly expand(struct arena *arena, const struct ir_expr *expr, bool *may_wrap);

static struct poly expand_binary(struct arena *arena, const struct ir_expr *expr, bool *may_wrap)
{
    const struct ir_expr *left = expr->operands[0], *right = expr->operands[1];
    const bool shifts =
        expr->op == IR_SHL && right->kind == IR_INT && right->integer >= 0 && right->integer < 31;
    if (left->type->kind != IR_INTEGER ||
        !(shifts || expr->op == IR_ADD || expr->op == IR_SUB || expr->op == IR_MUL))
        return poly_atom(arena, expr);
    /* 64-bit arithmetic wraps as addresses do, and signed arithmetic may not overflow. */
    *may_wrap |= !expr->type->is_signed && expr->type->size < 8;
    const struct poly a = expand(arena, left, may_wrap), b = expand(arena, right, may_wrap);
    if (shifts)
        return poly_scale(arena, a, INT64_C(1) << right->integer);
    if (expr->op == IR_MUL)
        return a.terms.count * b.terms.count > MAX_PRODUCT_TERMS ? poly_atom(arena, expr)
                                                                 : poly_mul(arena, a, b);
    return expr->op == IR_ADD ? poly_add(arena, a, b) : poly_sub(arena, a, b);
}

static struct poly expand_cast(struct arena *arena, const struct ir_expr *expr, bool *may_wrap)
{
    const struct ir_type *to = expr->type, *from = expr->operands[0]->type;
    if (from->kind != IR_INTEGER || to->size < 4)
        return poly_atom(arena, expr);
    const bool keeps_value =
        to->size == 8 || (from->size < 4 && (to->is_signed || !from->is_signed));
    *may_wrap |= !keeps_value;
    return expand(arena, expr->operands[0], may_wrap);
}

static struct poly expand(struct arena *arena, const struct ir_expr *expr, bool *may_wrap)
{
    if (expr->kind == IR_INT)
        return poly_constant(arena, expr->integer);
    if (expr->type->kind != IR_INTEGER)
        return poly_atom(arena, expr);
    if (expr->kind == IR_BINARY)
        return expand_binary(arena, expr, may_wrap);
    if (expr->kind == IR_CAST)
        return expand_cast(arena, expr, may_wrap);
    if (expr->kind == IR_UNARY && expr->op == IR_NEGATE && expr->type->is_signed)
        return poly_scale(arena, expand(arena, expr->operands[0], may_wrap), -1);
    return poly_atom(arena, expr);
}

struct poly poly_of(const struct accesses *accesses, const struct ir_expr *expr, bool *may_wrap)
{
    bool ignored = false;
    return expand(accesses->arena, see_through(accesses, expr), may_wrap ? may_wrap : &ignored);
}

/* ---- Loops */

const struct ir_expr *signed_step(const struct accesses *accesses, const struct ir_stmt *loop)
{
    struct arena *arena = accesses->arena;
    const struct ir_expr *step = see_through(accesses, loop->step);
    if (!counts_up(loop))
        step = ir_cast(arena, ir_integer_type(step->type->size, true), step);
    return ir_cast(arena, &ir_i64, step);
}

bool counts_up(const struct ir_stmt *loop)
{
    return loop->compare == IR_LT || loop->compare == IR_LE;
}

const struct ir_expr *trip_count(const struct accesses *accesses, const struct ir_stmt *loop)
{
    struct arena *arena = accesses->arena;
    const struct ir_expr *first = ir_cast(arena, &ir_i64, see_through(accesses, loop->value));
    const struct ir_expr *limit = ir_cast(arena, &ir_i64, see_through(accesses, loop->limit));
    const struct ir_expr *stride = signed_step(accesses, loop);
    const struct ir_expr *distance = ir_binary(arena, IR_SUB, limit, first);
    if (!counts_up(loop)) {
        distance = ir_binary(arena, IR_SUB, first, limit);
        stride = ir_unary(arena, IR_NEGATE, stride);
    }
    if (loop->compare == IR_LE || loop->compare == IR_GE)
        distance = ir_binary_int(arena, IR_ADD, distance, 1);
    const struct ir_expr *lower = counts_up(loop) ? first : limit;
    const struct ir_type *type = loop->value->type;
    /* An unsigned lower end that has wrapped reads as negative here, but lies past the other. */
    if (!type->is_signed && type->size == 8)
        distance = ir_select(arena, ir_binary_int(arena, IR_GE, lower, 0), distance,
                             ir_int(arena, &ir_i64, 0));
    stride = ir_binary_int(arena, IR_MAX, stride, 1); /* An empty loop may have any step. */
    distance = ir_binary(arena, IR_ADD, distance, ir_binary_int(arena, IR_SUB, stride, 1));
    return ir_binary_int(arena, IR_MAX, ir_binary(arena, IR_DIV, distance, stride), 0);
}
