/* Chooses the pairs of accesses to ask about, and reports the races among them. */
#include "analysis/dependence.h"

#include "analysis/dependence/maps.h"
#include "analysis/dependence/pairs.h"
#include "analysis/dependence/proof.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

/* For each array. The pairs beyond are trusted. */
enum { MAX_TESTED_PAIRS = 600 };

typedef bool pair_test(isl_ctx *isl, struct pair pair);

static const struct access *earlier_read(const struct accesses *accesses,
                                         const struct access *write)
{
    for (const struct access *read = accesses->list.items; read < write; read++)
        if (!read->writes && read->has_offset == write->has_offset && same_place(read, write))
            return read;
    return NULL;
}

static bool is_worth_asking(const struct accesses *accesses, const struct access *access)
{
    return access->has_offset && access->guards_are_all && access->loops.count > 0 &&
           !repeats_earlier_access(accesses, access);
}

/* Finds a write and another access, in one parallel loop, that pass the test. */
static bool find_pair(const struct accesses *accesses, const struct ir_array *array,
                      pair_test *test, struct pair *pair)
{
    if (!array_is_written(accesses, array) || array_is_reduced(accesses->loop, array))
        return false;
    VEC(const struct access *) distinct = {0};
    VEC_EACH (access, accesses->list)
        if (access->array == array && is_worth_asking(accesses, access))
            VEC_PUSH(accesses->arena, distinct, access);

    isl_ctx *isl = new_bounded_isl();
    int questions = 0;
    bool found = false;
    VEC_EACH (write, distinct)
        VEC_EACH (other, distinct) {
            const struct access *a = *write, *b = *other;
            if (!a->writes || (b->writes && b > a) || (a->is_atomic && b->is_atomic))
                continue;
            for (int depth = 0; !found && depth < a->loops.count && depth < b->loops.count &&
                                a->loops.items[depth] == b->loops.items[depth];
                 depth++) {
                *pair = (struct pair){accesses, a, b, depth};
                found = a->loops.items[depth]->parallel && !share_index_subscript(*pair) &&
                        questions++ < MAX_TESTED_PAIRS && test(isl, *pair);
            }
        }
    isl_ctx_free(isl);
    return found;
}

/* ---- Proved races */

static bool is_race(isl_ctx *isl, struct pair pair)
{
    const struct access *write = pair.write;
    /* Some iterations may raise one flag, and the edges of a grid may meet at its corners. */
    if ((write != pair.other || write->guards.count > 0) &&
        store_alike(pair.accesses, write, pair.other))
        return false;
    return always_meet(isl, pair);
}

/* Each of these reports one kind of race, in the loop over `index`, on the array `name`. */

static void report_shared_update(struct diag *diag, struct pair pair, const char *index,
                                 const char *name)
{
    const struct access *write = pair.write, *other = pair.other;
    const struct ir_stmt *loop = write->loops.items[pair.depth];
    diag_error(diag, access_loc(write),
               "different iterations of the parallel loop over '%s' update the same element of "
               "'%s'",
               index, name);
    if (other->stmt != write->stmt)
        diag_note(diag, access_loc(other), "each of them reads it here");
    if (write->place->kind == IR_MEMBER || write->array->spelling)
        diag_note(diag, loop->loc,
                  "update a plain variable under a reduction clause instead, or put '#pragma mc "
                  "atomic' before the update");
    else
        diag_note(diag, loop->loc,
                  "add a clause such as 'reduction(+: %s[first:length])', or put '#pragma mc "
                  "atomic' before the update",
                  name);
}

static void report_shared_write(struct diag *diag, struct pair pair, const char *index,
                                const char *name)
{
    const struct access *write = pair.write, *other = pair.other;
    const struct ir_stmt *loop = write->loops.items[pair.depth];
    diag_error(diag, access_loc(write),
               "different iterations of the parallel loop over '%s' write the same element of "
               "'%s'",
               index, name);
    if (other != write)
        diag_note(diag, access_loc(other), "another iteration writes it here");
    diag_note(diag, loop->loc,
              "make the subscript depend on '%s', or move the write out of this loop; working "
              "space belongs in an array declared in the body",
              index);
}

static void report_foreign_read(struct diag *diag, struct pair pair, const char *index,
                                const char *name)
{
    const struct access *write = pair.write, *other = pair.other;
    const struct ir_stmt *loop = write->loops.items[pair.depth];
    diag_error(diag, access_loc(other),
               "this reads an element of '%s' that another iteration of the parallel loop over "
               "'%s' writes",
               name, index);
    diag_note(diag, access_loc(write), "the other iteration writes it here");
    diag_note(diag, loop->loc,
              "write the results to a second array, or leave the loop over '%s' serial", index);
}

static void report_race(struct diag *diag, const struct nest *nest, struct pair pair)
{
    const struct access *write = pair.write, *other = pair.other;
    const struct ir_stmt *loop = write->loops.items[pair.depth];
    const char *name = array_name(write->array);
    const char *index = pair.depth < nest->levels.count ? nest->levels.items[pair.depth].index->name
                                                        : loop->var->name;
    if (write->array->host_text && strcmp(write->array->host_text, NEST_FIRST) == 0)
        name = nest->levels.items[0].index->name;
    if (other->writes)
        report_shared_write(diag, pair, index, name);
    else if (same_place(write, other))
        report_shared_update(diag, pair, index, name);
    else
        report_foreign_read(diag, pair, index, name);
}

/* ---- Likely races */

/* Whether it stores a fixed value, or sets or clears fixed bits. */
static bool raises_flag(const struct accesses *accesses, const struct access *write)
{
    const struct ir_expr *value = see_through(accesses, write->stmt->value);
    while (value->kind == IR_CAST)
        value = value->operands[0];
    bool sets_bits =
        value->kind == IR_BINARY && (value->op == IR_BIT_OR || value->op == IR_BIT_AND);
    return is_invariant(sets_bits ? value->operands[1] : value);
}

/* `if (x[i] > 0) stats->count++` is sound only if the data let at most one iteration through. */
static bool updates_one_element(const struct accesses *accesses, const struct access *write)
{
    if (!write->writes || write->is_atomic || !write->has_offset || write->row ||
        write->loops.count == 0 || !poly_is_invariant(write->offset) ||
        array_is_reduced(accesses->loop, write->array) || !earlier_read(accesses, write) ||
        raises_flag(accesses, write))
        return false;
    isl_ctx *isl = new_bounded_isl();
    bool meets = always_meet(isl, (struct pair){accesses, write, write, 0});
    isl_ctx_free(isl);
    return meets;
}

static void serialise_likely_race(struct nest *nest, const struct accesses *accesses)
{
    VEC_EACH (access, accesses->list)
        if (!nest->serial_reason && updates_one_element(accesses, access)) {
            nest->serial_reason =
                arena_format(accesses->arena,
                             "an update of one element of '%s' by whichever iterations get here "
                             "(put '#pragma mc atomic' before it)",
                             array_name(access->array));
            nest->serial_loc = access_loc(access);
            nest->needs_one_thread = true;
        }
}

/* How many elements a write such as `h[key % m]` has to choose from, if `key` is not negative; or
 * null. The host can compute it. */
static const struct ir_expr *places_of(struct arena *arena, const struct access *write)
{
    const struct ir_expr *choice = NULL;
    VEC_EACH (term, write->offset.terms)
        VEC_EACH (atom, term->atoms) {
            if (is_invariant(*atom))
                continue;
            if (choice)
                return NULL;
            choice = *atom;
        }
    while (choice && choice->kind == IR_CAST)
        choice = choice->operands[0];
    if (!choice || choice->kind != IR_BINARY ||
        (choice->op != IR_MOD && choice->op != IR_BIT_AND) || !is_invariant(choice->operands[1]))
        return NULL;
    const struct ir_expr *bound = ir_cast(arena, &ir_i64, choice->operands[1]);
    if (choice->op == IR_MOD)
        return bound;
    /* A negative mask, as in i & ~3, bounds nothing. */
    return ir_select(arena, ir_binary_int(arena, IR_LT, bound, 0),
                     ir_int(arena, &ir_i64, INT64_MAX), ir_binary_int(arena, IR_ADD, bound, 1));
}

/* More iterations than places must meet, whatever the keys are. */
static void count_places(struct diag *diag, const struct nest *nest, struct ir_loop *loop,
                         const struct accesses *accesses)
{
    struct arena *arena = accesses->arena;
    VEC_EACH (write, accesses->list) {
        if (!write->writes || write->is_atomic || !write->has_offset || write->row ||
            write->loops.count == 0 || !is_unconditional(write) ||
            array_is_reduced(loop, write->array) || raises_flag(accesses, write))
            continue;
        const struct ir_expr *places = places_of(arena, write);
        const struct ir_expr *count = trip_count(accesses, write->loops.items[0]);
        const struct ir_expr *fits =
            places && is_invariant(count) ? ir_binary(arena, IR_LE, count, places) : NULL;
        if (!fits || ir_is_int(fits, true))
            continue;
        /* Negative keys may give as many remainders again. */
        if (write->loops.count == 1 && count->kind == IR_INT && places->kind == IR_INT &&
            places->integer > 0 && count->integer / 2 >= places->integer) {
            const struct access *read = earlier_read(accesses, write);
            report_race(diag, nest, (struct pair){accesses, write, read ? read : write, 0});
            return;
        }
        loop->needs = loop->needs ? ir_binary(arena, IR_AND, loop->needs, fits) : fits;
        loop->is_serial_if_unfit = true;
        loop->unfit_reason = arena_format(arena,
                                          "it has more iterations than '%s' has places for them; "
                                          "use atomic or a reduction",
                                          array_name(write->array));
    }
}

bool check_dependences(struct unit *unit, struct nest *nest, struct ir_loop *loop,
                       const struct accesses *accesses)
{
    int errors = unit->diag->error_count;
    struct pair pair;
    VEC_EACH (array, accesses->loop->arrays)
        if (find_pair(accesses, *array, is_race, &pair))
            report_race(unit->diag, nest, pair);
    if (nest->directive->standard == STANDARD_MC)
        check_map_directions(unit, nest, accesses);
    serialise_likely_race(nest, accesses);
    if (unit->diag->error_count == errors)
        count_places(unit->diag, nest, loop, accesses);
    return unit->diag->error_count == errors;
}

/* ---- Races for some values */

struct target_search {
    const struct accesses *accesses;
    const struct ir_expr *target;
};

static bool compares_target(const struct ir_expr *expr, void *context)
{
    const struct target_search *search = context;
    if (expr->kind != IR_BINARY ||
        !(expr->op == IR_MIN || expr->op == IR_MAX || ir_is_ordering(expr->op)))
        return false;
    for (int at = 0; at < 2; at++) {
        const struct ir_expr *value = see_through(search->accesses, expr->operands[at]);
        while (value && (value->kind == IR_CAST || value->kind == IR_VAR))
            value = value->kind == IR_CAST ? value->operands[0]
                                           : table_get(&search->accesses->loaded, value->var);
        if (value && ir_equal(value, search->target))
            return true;
    }
    return false;
}

/* In d = min(d, x) the contents of memory decide whether anything changes, as under an `if`. */
static bool may_keep_value(const struct accesses *accesses, const struct access *write)
{
    struct target_search search = {accesses, see_through(accesses, write->place)};
    return earlier_read(accesses, write) &&
           ir_any_expr_in(&accesses->loop->nest, compares_target, &search);
}

bool array_is_unproven(const struct accesses *accesses, const struct ir_array *array)
{
    if (array->doubt)
        return true;
    const struct access *first = NULL;
    bool is_filled = true; /* With one value, and never read. */
    VEC_EACH (access, accesses->list) {
        if (access->array != array)
            continue;
        if (access->writes && may_keep_value(accesses, access))
            return false;
        first = first ? first : access;
        is_filled &= store_alike(accesses, first, access);
    }
    struct pair pair;
    return !is_filled && find_pair(accesses, array, may_meet, &pair);
}
