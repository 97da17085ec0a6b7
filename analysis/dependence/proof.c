#include "analysis/dependence/proof.h"

#include "analysis/dependence/pairs.h"
#include "analysis/dependence/subscripts.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <stdlib.h>

enum {
    MAX_JUDGED_PAIRS = 2000, /* For each array. Pairs beyond count as not affine. */
    /* A dependence that shows once every loop has run this often is a certain one. */
    LONG_TRIPS = 8,
};

/* ---- Where an access may run */

/* Takes both. A null set says nothing, so it narrows nothing. */
static isl_set *narrowed(isl_set *set, isl_set *by)
{
    return by ? isl_set_intersect(set, by) : set;
}

/* Affine conditions are exact where they are defined, so only their failure is certain. */
static isl_set *may_hold(const struct side *side, const struct ir_expr *condition)
{
    struct arena *arena = side->model->accesses->arena;
    isl_set *fails = affine_condition(side, ir_unary(arena, IR_NOT, condition));
    return fails ? isl_set_subtract(whole_space(side->model), fails) : NULL;
}

/* Whether the value is affine at all points of the domain, which it keeps. Takes the value. */
static bool is_defined_on(const struct model *model, isl_pw_aff *value, isl_set *domain)
{
    isl_set *defined = isl_pw_aff_domain(value);
    isl_set *wanted = isl_set_intersect(isl_set_copy(domain), ordinary_parameters(model));
    const bool holds = defined && isl_set_is_subset(wanted, defined) == isl_bool_true;
    isl_set_free(defined);
    isl_set_free(wanted);
    return holds;
}

static bool is_affine_on(const struct side *side, const struct ir_expr *expr, isl_set *domain)
{
    return is_defined_on(side->model, affine_expr(side, expr), domain);
}

static bool has_constant_step(const struct side *side, const struct ir_stmt *loop)
{
    return see_through(side->model->accesses, loop->step)->kind == IR_INT;
}

/* The index compared with its first value, moved on by a number of steps. */
static const struct ir_expr *has_made_steps(const struct side *side, const struct ir_stmt *loop,
                                            int steps)
{
    struct arena *arena = side->model->accesses->arena;
    const struct ir_expr *distance =
        ir_binary_int(arena, IR_MUL, signed_step(side->model->accesses, loop), steps);
    return ir_binary(arena, counts_up(loop) ? IR_GE : IR_LE,
                     ir_cast(arena, &ir_i64, ir_use(arena, loop->var)),
                     ir_binary(arena, IR_ADD, ir_cast(arena, &ir_i64, loop->value), distance));
}

/* The iterations that the access's loops may make. Clears *has_known_place if its offset follows an
 * index that could be anything, as k is in `for (k = start[i]; ...)`. */
static isl_set *iterations(const struct side *side, bool *has_known_place)
{
    const struct model *model = side->model;
    const struct access *access = side->access;
    isl_set *domain = whole_space(model);
    for (int depth = model->depth; depth < access->loops.count; depth++) {
        struct ir_stmt loop = *access->loops.items[depth];
        const bool starts_known = is_affine_on(side, loop.value, domain);
        const bool steps_known = has_constant_step(side, &loop);
        if (depth > model->depth && !(starts_known && steps_known) &&
            (poly_mentions(access->offset, loop.var) || ir_mentions(access->row, loop.var)))
            *has_known_place = false;
        if (!starts_known)
            continue;
        if (!steps_known)
            loop.step = ir_int(model->accesses->arena, loop.var->type, counts_up(&loop) ? 1 : -1);
        domain = narrowed(domain, is_affine_on(side, loop.limit, domain)
                                      ? affine_loop(side, &loop, 0)
                                      : may_hold(side, has_made_steps(side, &loop, 0)));
    }
    return domain;
}

static bool has_declared_length(const struct ir_expr *place)
{
    /* A struct's last member may be allocated longer. */
    const struct ir_expr *array = place->operands[0];
    return place->kind == IR_INDEX && array->type->kind == IR_ARRAY && array->type->length > 0 &&
           !(array->kind == IR_MEMBER &&
             array->field == &VEC_LAST(array->operands[0]->type->fields));
}

static isl_set *within_declared_lengths(const struct side *side, isl_set *domain)
{
    struct arena *arena = side->model->accesses->arena;
    for (const struct ir_expr *place = see_through(side->model->accesses, side->access->place);
         place->kind == IR_INDEX || place->kind == IR_MEMBER; place = place->operands[0]) {
        if (!has_declared_length(place))
            continue;
        const struct ir_expr *subscript = ir_cast(arena, &ir_i64, place->operands[1]);
        const int64_t length = place->operands[0]->type->length;
        domain = narrowed(domain, may_hold(side, ir_binary_int(arena, IR_GE, subscript, 0)));
        domain = narrowed(domain, may_hold(side, ir_binary_int(arena, IR_LT, subscript, length)));
    }
    return domain;
}

static bool has_affine_offset(const struct side *side, const struct access *access, isl_set *domain)
{
    if (!access || !access->has_offset)
        return false;
    VEC_EACH (term, access->offset.terms)
        VEC_EACH (atom, term->atoms)
            if ((*atom)->kind != IR_VAR && !is_affine_on(side, *atom, domain))
                return false;
    return !access->row ||
           has_affine_offset(side, row_pointer_read(side->model->accesses, access), domain);
}

/* Null if its place is not affine wherever it runs. */
static isl_set *may_run(const struct side *side)
{
    bool has_known_place = true;
    isl_set *domain = iterations(side, &has_known_place);
    VEC_EACH (guard, side->access->guards)
        domain = narrowed(domain, may_hold(side, *guard));
    if (!has_known_place || !has_affine_offset(side, side->access, domain))
        return isl_set_free(domain);
    return within_declared_lengths(side, domain);
}

/* ---- One pair */

/* Where the two indices of the loop are at least a step apart. */
static isl_set *in_different_iterations(const struct side *a, const struct side *b)
{
    const struct model *model = a->model;
    const struct ir_expr *index = ir_use(model->accesses->arena, model->loop->var);
    isl_pw_aff *gap = isl_pw_aff_sub(affine_expr(a, index), affine_expr(b, index));
    isl_set *differ = isl_pw_aff_non_zero_set(isl_pw_aff_copy(gap));
    isl_pw_aff *step = has_constant_step(a, model->loop) ? NULL : affine_expr(a, model->loop->step);
    if (!step || !counts_up(model->loop)) {
        isl_pw_aff_free(step);
        isl_pw_aff_free(gap);
        return differ;
    }
    gap = isl_pw_aff_max(isl_pw_aff_neg(isl_pw_aff_copy(gap)), gap);
    return isl_set_intersect(differ, isl_pw_aff_ge_set(gap, step));
}

/* Whether two indices have strides so close that the inner loop cannot be long: a[3 * i + j]. */
static bool has_short_rows(const struct access *access)
{
    VEC_EACH (row, access->offset.terms)
        VEC_EACH (column, access->offset.terms)
            if (row->atoms.count == 1 && column->atoms.count == 1 &&
                !is_invariant(row->atoms.items[0]) && !is_invariant(column->atoms.items[0]) &&
                llabs(row->coefficient) > llabs(column->coefficient) &&
                llabs(row->coefficient) / llabs(column->coefficient) <= LONG_TRIPS)
                return true;
    return false;
}

/* The values of the parameters with which each of the access's loops runs long. */
static isl_set *with_long_loops(const struct side *side)
{
    const struct model *model = side->model;
    bool has_known_place = true;
    isl_set *domain = iterations(side, &has_known_place);
    for (int depth = model->depth; depth < side->access->loops.count; depth++) {
        const struct ir_stmt *loop = side->access->loops.items[depth];
        if (trip_count(model->accesses, loop)->kind != IR_INT)
            domain = narrowed(domain, may_hold(side, has_made_steps(side, loop, LONG_TRIPS - 1)));
    }
    struct arena *arena = model->accesses->arena;
    const struct ir_stmt *outermost = side->access->loops.items[0];
    VEC_EACH (value, model->accesses->loop->values) {
        if (!(*value)->is_some_index)
            continue;
        const struct ir_expr *index =
            ir_cast(arena, outermost->var->type, ir_use(arena, (*value)->var));
        const struct ir_expr *is_inside = ir_binary(
            arena, IR_AND,
            ir_binary(arena, counts_up(outermost) ? IR_GE : IR_LE, index, outermost->value),
            ir_binary(arena, outermost->compare, index, outermost->limit));
        domain = narrowed(domain, may_hold(side, is_inside));
    }
    return domain;
}

static bool is_loaded(const struct ir_expr *expr, void *context)
{
    const struct accesses *accesses = context;
    return expr->kind == IR_VAR ? table_get(&accesses->loaded, expr->var) != NULL
                                : ir_is_place(expr);
}

/* Whether data say how far an inner loop takes the access, as in a[64 * box + k] for k below
 * count[box]. Leaving that bound out can prove independence, but never a dependence. */
static bool has_loaded_length(struct pair pair, const struct access *access)
{
    const struct accesses *accesses = pair.accesses;
    const struct ir_var *index = access->loops.items[pair.depth]->var;
    for (int depth = pair.depth + 1; depth < access->loops.count; depth++) {
        const struct ir_stmt *loop = access->loops.items[depth];
        const bool has_own_start = poly_mentions(access->offset, index) ||
                                   ir_mentions(see_through(accesses, loop->value), index);
        if (has_own_start && poly_mentions(access->offset, loop->var) &&
            ir_any_expr(see_through(accesses, loop->limit), is_loaded, (void *)accesses))
            return true;
    }
    return false;
}

/* DEPENDS_PERHAPS means that it is not affine. */
static enum dependence_kind judge_pair(isl_ctx *isl, struct pair pair)
{
    struct question question;
    start_question(&question, isl, pair);
    const struct side *a = &question.sides[0], *b = &question.sides[1];
    isl_set *meet = isl_set_intersect(same_element(a, b), in_different_iterations(a, b));
    meet = meet ? isl_set_intersect(meet, isl_set_intersect(may_run(a), may_run(b))) : NULL;
    const isl_bool are_apart = isl_set_is_empty(meet);
    if (are_apart != isl_bool_false) {
        isl_set_free(meet);
        if (are_apart != isl_bool_true)
            return DEPENDS_PERHAPS;
        return has_variable_stride(pair.accesses->arena, pair.write) ||
                       has_variable_stride(pair.accesses->arena, pair.other)
                   ? DEPENDS_IF_ROWS_OVERLAP
                   : DEPENDS_NEVER;
    }
    if (has_loaded_length(pair, pair.write) || has_loaded_length(pair, pair.other)) {
        isl_set_free(meet);
        return always_meet(isl, pair) ? DEPENDS_ALWAYS : DEPENDS_PERHAPS;
    }
    isl_set *values = has_short_rows(pair.write) || has_short_rows(pair.other)
                          ? whole_space(a->model)
                          : isl_set_intersect(with_long_loops(a), with_long_loops(b));
    return covers(a->model, values, meet) || always_meet(isl, pair) ? DEPENDS_ALWAYS
                                                                    : DEPENDS_FOR_SOME_VALUES;
}

/* Whether the subscript is a multiple of the loop's index plus what the loop does not change. */
static bool follows_index(struct pair pair, const struct ir_expr *subscript)
{
    const struct accesses *accesses = pair.accesses;
    const struct model model = {.accesses = accesses, .loop = pair.write->loops.items[pair.depth]};
    struct poly stride, rest;
    return poly_split(accesses->arena, poly_of(accesses, subscript, NULL), model.loop->var, &stride,
                      &rest) &&
           stride.terms.count && poly_is_constant(stride, NULL) &&
           is_fixed(&model, poly_expr(accesses->arena, rest, &ir_i64));
}

bool share_index_subscript(struct pair pair)
{
    const struct ir_expr *a = see_through(pair.accesses, pair.write->place);
    const struct ir_expr *b = see_through(pair.accesses, pair.other->place);
    bool is_shared = false;
    for (; a->kind == b->kind && (a->kind == IR_INDEX || a->kind == IR_MEMBER);
         a = a->operands[0], b = b->operands[0]) {
        if (a->kind == IR_MEMBER) {
            is_shared &= a->field == b->field;
            continue;
        }
        is_shared |=
            ir_equal(a->operands[1], b->operands[1]) && follows_index(pair, a->operands[1]);
        if (!has_declared_length(a) || !has_declared_length(b))
            return is_shared && a->operands[0]->kind == IR_VAR && pair.write->has_offset &&
                   ir_equal(a->operands[0], b->operands[0]);
    }
    return false;
}

/* ---- All pairs */

struct dependence find_dependence(const struct accesses *accesses, const struct ir_stmt *loop,
                                  const struct ir_array *array, bool is_declared)
{
    struct dependence worst = {0};
    if (!array_is_written(accesses, array) || array_is_reduced(accesses->loop, array))
        return worst;
    VEC(const struct access *) inside = {0};
    VEC_EACH (access, accesses->list)
        if (access->array == array && position_in(&access->loops, loop) >= 0 &&
            !repeats_earlier_access(accesses, access))
            VEC_PUSH(accesses->arena, inside, access);

    isl_ctx *isl = new_bounded_isl();
    int questions = 0;
    VEC_EACH (write, inside)
        VEC_EACH (other, inside) {
            const struct access *a = *write, *b = *other;
            const struct pair pair = {accesses, a, b, position_in(&a->loops, loop)};
            if (worst.kind == DEPENDS_ALWAYS || !a->writes || (b->writes && b > a) ||
                (a->is_atomic && b->is_atomic) || store_alike(accesses, a, b) ||
                share_index_subscript(pair))
                continue;
            enum dependence_kind kind =
                questions++ < MAX_JUDGED_PAIRS ? judge_pair(isl, pair) : DEPENDS_PERHAPS;
            /* a[i / m] is affine for i below m, which may be enough to refute a pragma. */
            if (kind == DEPENDS_PERHAPS && is_declared &&
                (questions > MAX_JUDGED_PAIRS || !sometimes_meet(isl, pair)))
                continue;
            /* The launch cannot tell which rows of a table an iteration touches. */
            if (kind == DEPENDS_FOR_SOME_VALUES && a->row)
                kind = DEPENDS_PERHAPS;
            if (kind > worst.kind)
                worst = (struct dependence){kind, a, b};
        }
    isl_ctx_free(isl);
    return worst;
}

struct dependence worst_dependence(const struct accesses *accesses, const struct ir_stmt *loop,
                                   bool is_declared)
{
    struct dependence worst = {0};
    VEC_EACH (array, accesses->loop->arrays) {
        const struct dependence found = find_dependence(accesses, loop, *array, is_declared);
        if (found.kind > worst.kind)
            worst = found;
        if (worst.kind == DEPENDS_ALWAYS)
            break;
    }
    return worst;
}

const struct ir_expr *when_independent(const struct accesses *accesses, const struct ir_stmt *loop,
                                       const struct ir_array *array)
{
    const enum dependence_kind kind = find_dependence(accesses, loop, array, false).kind;
    if (kind == DEPENDS_NEVER)
        return ir_int(accesses->arena, &ir_bool, true);
    return kind == DEPENDS_IF_ROWS_OVERLAP ? rows_stay_apart(accesses, array) : NULL;
}
