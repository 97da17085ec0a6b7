#include "analysis/dependence/meeting.h"

#include "analysis/dependence/subscripts.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <isl/options.h>

enum {
    MAX_OPERATIONS = 200000, /* Of isl, for one question. */
    /* A loop with a variable count is presumed to run this often. So a[i] = a[i - 2] is a race,
     * while a[i + 4] = a[i] may be a sound copy of four elements. */
    PRESUMED_TRIPS = 3,
    /* One that skips the first few elements, to read a[i - 4], runs more often than it skips. */
    MAX_SKIPPED = 16,
    /* And each loop inside it this often, which lets a[3 * i + j] be rows of three. */
    PRESUMED_INNER_TRIPS = 2,
};

isl_ctx *new_bounded_isl(void)
{
    isl_ctx *isl = isl_ctx_alloc();
    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(isl, MAX_OPERATIONS);
    return isl;
}

void start_question(struct question *question, isl_ctx *isl, struct pair pair)
{
    int own = pair.write->loops.count - pair.depth, others = pair.other->loops.count - pair.depth;
    isl_ctx_reset_operations(isl);
    isl_ctx_reset_error(isl);
    question->model = (struct model){.isl = isl,
                                     .accesses = pair.accesses,
                                     .loop = pair.write->loops.items[pair.depth],
                                     .depth = pair.depth,
                                     .dimensions = own + others};
    question->sides[0] = (struct side){&question->model, pair.write, 0};
    question->sides[1] = (struct side){&question->model, pair.other, own};
}

static bool has_constant_count(const struct model *model, const struct ir_stmt *loop)
{
    const struct accesses *accesses = model->accesses;
    return poly_is_constant(poly_sub(accesses->arena, poly_of(accesses, loop->limit, NULL),
                                     poly_of(accesses, loop->value, NULL)),
                            NULL);
}

/* Where the access runs. With `most` above 0, inner loops of unknown length run only that often. */
static isl_set *runs(const struct side *side, int most)
{
    const struct model *model = side->model;
    const struct access *access = side->access;
    isl_set *domain = whole_space(model);
    for (int depth = model->depth; depth < access->loops.count; depth++) {
        const struct ir_stmt *loop = access->loops.items[depth];
        bool is_cut = loop != model->loop && !has_constant_count(model, loop);
        domain = isl_set_intersect(domain, affine_loop(side, loop, is_cut ? most : 0));
    }
    VEC_EACH (guard, access->guards)
        domain = isl_set_intersect(domain, affine_condition(side, *guard));
    return domain;
}

static isl_set *meetings(const struct question *question, int most)
{
    const struct side *a = &question->sides[0], *b = &question->sides[1];
    isl_set *meet = same_element(a, b);
    if (!meet)
        return NULL;
    const struct ir_expr *index = ir_use(a->model->accesses->arena, a->model->loop->var);
    meet = isl_set_intersect(meet, isl_pw_aff_ne_set(affine_expr(a, index), affine_expr(b, index)));
    return isl_set_intersect(isl_set_intersect(meet, runs(a, most)), runs(b, most));
}

/* A loop that counts from a constant and writes a[i % c] is presumed to run past c, as the % would
 * otherwise do nothing. One that starts elsewhere may be filling a ring. */
static int64_t presumed_count(const struct side *side)
{
    const struct ir_stmt *loop = side->model->loop;
    VEC_EACH (term, side->access->offset.terms) {
        const struct ir_expr *atom = term->atoms.count == 1 ? term->atoms.items[0] : NULL;
        if (atom && atom->kind == IR_BINARY && (atom->op == IR_MOD || atom->op == IR_BIT_AND) &&
            ir_is_var(atom->operands[0], loop->var) && atom->operands[1]->kind == IR_INT &&
            atom->operands[1]->integer <= INT32_MAX && side->access->writes &&
            loop->value->kind == IR_INT)
            return PRESUMED_TRIPS + atom->operands[1]->integer;
    }
    int64_t skipped = loop->value->kind == IR_INT ? loop->value->integer : 0;
    return skipped >= PRESUMED_TRIPS && skipped <= MAX_SKIPPED ? skipped + 1 : PRESUMED_TRIPS;
}

/* Narrows the parameters to those that give the access's loops enough iterations. */
static isl_set *with_enough_iterations(const struct side *side, isl_set *values)
{
    const struct model *model = side->model;
    const struct accesses *accesses = model->accesses;
    for (int depth = model->depth; depth < side->access->loops.count; depth++) {
        const struct ir_stmt *loop = side->access->loops.items[depth];
        const struct ir_expr *count = trip_count(accesses, loop);
        if (has_constant_count(model, loop) || !is_fixed(model, count))
            continue;
        const struct ir_expr *enough =
            ir_binary_int(accesses->arena, IR_GE, count,
                          loop == model->loop ? presumed_count(side) : PRESUMED_INNER_TRIPS);
        values = isl_set_intersect(values, affine_condition(side, enough));
    }
    return values;
}

bool covers(const struct model *model, isl_set *values, isl_set *points)
{
    values = isl_set_params(isl_set_intersect(values, ordinary_parameters(model)));
    points = isl_set_params(points);
    bool holds = isl_set_is_empty(values) == isl_bool_false &&
                 isl_set_is_subset(values, points) == isl_bool_true;
    isl_set_free(values);
    isl_set_free(points);
    return holds;
}

/* Whether the loops around the parallel one get to any of the points, which it keeps. A triangle's
 * rows may all be shorter than is presumed. */
static bool is_reached(const struct side *side, isl_set *points)
{
    points = isl_set_copy(points);
    for (int depth = 0; depth < side->model->depth; depth++) {
        isl_set *made = affine_loop(side, side->access->loops.items[depth], 0);
        points = made ? isl_set_intersect(points, made) : points;
    }
    const bool is_any_left = isl_set_is_empty(points) == isl_bool_false;
    isl_set_free(points);
    return is_any_left;
}

bool always_meet(isl_ctx *isl, struct pair pair)
{
    struct question question;
    start_question(&question, isl, pair);
    const struct model *model = &question.model;
    isl_set *all = meetings(&question, 0);
    if (!is_reached(&question.sides[0], all)) {
        isl_set_free(all);
        return false;
    }
    if (covers(model, whole_space(model), all))
        return true;
    isl_set *early = meetings(&question, PRESUMED_INNER_TRIPS);
    isl_set *values = with_enough_iterations(&question.sides[0], whole_space(model));
    return covers(model, with_enough_iterations(&question.sides[1], values), early);
}

bool sometimes_meet(isl_ctx *isl, struct pair pair)
{
    struct question question;
    start_question(&question, isl, pair);
    isl_set *points = meetings(&question, 0);
    const bool is_shown = is_reached(&question.sides[0], points);
    isl_set_free(points);
    return is_shown;
}

bool may_meet(isl_ctx *isl, struct pair pair)
{
    if (has_variable_stride(pair.accesses->arena, pair.write) ||
        has_variable_stride(pair.accesses->arena, pair.other))
        return true;
    struct question question;
    start_question(&question, isl, pair);
    isl_set *points = meetings(&question, 0);
    bool are_apart = isl_set_is_empty(points) == isl_bool_true;
    isl_set_free(points);
    return !are_apart;
}
