/* Arrays that are walked between bounds that the loop reads, as the rows of a sparse matrix are:
 *
 *     for (at = start[i]; at < start[i + 1]; at++)  sum += value[at] * ...
 *
 * The host can bound what some iterations touch of `value` by looking at their part of `start`. */
#include "analysis/footprint.h"
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"

/* The array of integers that `load` reads, if the loop only reads it, and only as such. */
static const struct ir_array *index_array(const struct accesses *accesses,
                                          const struct ir_expr *load)
{
    const struct ir_array *array = NULL;
    VEC_EACH (access, accesses->list)
        if (ir_equal(see_through(accesses, access->place), load))
            array = access->array;
    if (!array || array->parent || load->type->kind != IR_INTEGER || load->type->size < 4 ||
        !ir_same_type(array->var->type->element, load->type))
        return NULL;
    VEC_EACH (access, accesses->list) {
        struct poly elements;
        if (access->array == array &&
            (access->writes || !access->has_offset ||
             !poly_divide(accesses->arena, access->offset, load->type->size, &elements)))
            return NULL;
    }
    return array;
}

/* For a bound that is an element of an array plus a number. */
static const struct ir_array *find_bound(const struct accesses *accesses,
                                         const struct ir_expr *bound, int64_t *added)
{
    bool may_wrap = false;
    const struct poly sum = poly_of(accesses, bound, &may_wrap);
    *added = poly_constant_term(sum);
    const struct poly rest = poly_sub(accesses->arena, sum, poly_constant(accesses->arena, *added));
    if (may_wrap || rest.terms.count != 1 || rest.terms.items[0].coefficient != 1 ||
        rest.terms.items[0].atoms.count != 1)
        return NULL;
    const struct ir_expr *atom = rest.terms.items[0].atoms.items[0];
    const struct ir_expr *loaded =
        atom->kind == IR_VAR ? table_get(&accesses->loaded, atom->var) : NULL;
    return index_array(accesses, loaded ? see_through(accesses, loaded) : atom);
}

static bool walks_between(const struct accesses *accesses, const struct access *access,
                          const struct ir_stmt *loop, struct indirection *walk)
{
    struct arena *arena = accesses->arena;
    struct poly stride, rest;
    struct range bytes;
    int64_t from, to;
    walk->from = find_bound(accesses, loop->value, &from);
    walk->to = find_bound(accesses, loop->limit, &to);
    if (!walk->from || !walk->to || !counts_up(loop) ||
        !poly_split(arena, access->offset, loop->var, &stride, &rest) || !stride.terms.count ||
        !poly_is_invariant(stride) || !poly_range(accesses, rest, &bytes))
        return false;
    walk->stride = poly_expr(arena, stride, &ir_i64);
    to -= loop->compare == IR_LT;
    walk->low =
        ir_binary(arena, IR_ADD, bytes.low, ir_binary_int(arena, IR_MUL, walk->stride, from));
    walk->high = ir_binary(arena, IR_ADD, ir_binary_int(arena, IR_ADD, bytes.high, access->size),
                           ir_binary_int(arena, IR_MUL, walk->stride, to));
    return true;
}

static bool find_walk(const struct accesses *accesses, const struct access *access,
                      struct indirection *walk)
{
    if (!access->has_offset || access->row || access->may_wrap)
        return false;
    VEC_EACH (loop, access->loops)
        if (walks_between(accesses, access, *loop, walk))
            return true;
    return false;
}

bool find_indirection(const struct accesses *accesses, const struct ir_array *array,
                      struct indirection *all)
{
    struct arena *arena = accesses->arena;
    *all = (struct indirection){0};
    VEC_EACH (access, accesses->list) {
        struct indirection walk;
        if (access->array != array)
            continue;
        if (!find_walk(accesses, access, &walk))
            return false;
        if (!all->from) {
            *all = walk;
            continue;
        }
        if (walk.from != all->from || walk.to != all->to || !ir_equal(walk.stride, all->stride))
            return false;
        all->low = ir_binary(arena, IR_MIN, all->low, walk.low);
        all->high = ir_binary(arena, IR_MAX, all->high, walk.high);
    }
    return all->from;
}
