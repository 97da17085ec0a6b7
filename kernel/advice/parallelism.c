/* Advice on loops that give a GPU too few iterations, or make them wait for each other. */
#include "ir/rewrite.h"
#include "ir/update.h"
#include "kernel/advice/advice.h"

#include <inttypes.h>

/* A large GPU runs over 200,000 threads at once, and needs a good part of that. */
enum { FEW_THREADS = 10000, SHORT_LOOP = 32 };

/* The threads of the plan, or -1 if that depends on the launch. */
static int64_t count_threads(const struct adviser *adviser)
{
    const struct ir_expr *count = grid_iterations(adviser->form);
    VEC_EACH (value, adviser->form->loop->values)
        if ((*value)->known)
            count = ir_substitute(adviser->arena, count, (*value)->var, (*value)->known);
    return count->kind == IR_INT && count->integer < INT32_MAX ? count->integer : -1;
}

static bool sets_outer_local(struct ir_stmt *stmt, void *loop)
{
    const struct ir_var *var = stmt->kind == IR_ASSIGN ? ir_place_var(stmt->target) : NULL;
    return var && !ir_declares(&((const struct ir_stmt *)loop)->body, var);
}

/* Whether each pass writes a place of its own choosing, and hands nothing on that can be seen. */
static bool seems_parallel(const struct form *form, const struct ir_stmt *loop)
{
    bool writes = false;
    VEC_EACH (write, form->accesses->list) {
        if (!write->writes || !block_holds(&loop->body, write))
            continue;
        if (!write->is_atomic && write->has_offset && !depends_on_data(form->accesses, write) &&
            !poly_mentions(write->offset, loop->var))
            return false;
        VEC_EACH (other, form->accesses->list)
            if (other->array == write->array && block_holds(&loop->body, other) &&
                !ir_equal(other->place, write->place))
                return false;
        writes = true;
    }
    return writes && !ir_any_stmt(&loop->body, sets_outer_local, (void *)loop) &&
           !(ir_exits(&loop->body) & (IR_BREAKS | IR_JUMPS));
}

/* Returns whether the loop could have been a level of the grid. */
static bool advise_on_inner_loop(struct adviser *adviser, const struct ir_stmt *loop)
{
    const struct form *form = adviser->form;
    struct grid_level level;
    const int64_t trips = constant_trips(form, loop);
    if (is_spread(&adviser->plan->lanes, loop) || (trips >= 0 && trips < SHORT_LOOP) ||
        !find_level(form->accesses, loop, &level) || !seems_parallel(form, loop))
        return false;
    const char *outer = form_axis_index(form, X)->name, *inner = loop->var->name;
    add_advice(
        adviser, loop->loc,
        arena_format(adviser->arena,
                     "Only the iterations of '%s' run in parallel, and a GPU needs tens of "
                     "thousands. One thread runs the whole loop over '%s'.",
                     outer, inner),
        arena_format(adviser->arena,
                     "If its iterations are independent too, make it the whole body of the loop "
                     "over '%s', and add collapse(2).",
                     outer));
    return true;
}

static void advise_on_grid(struct adviser *adviser)
{
    const int64_t threads = count_threads(adviser);
    const bool is_few = threads >= 0 && threads * adviser->plan->lanes.count < FEW_THREADS;
    if ((threads >= 0 && !is_few) || !ir_has_stmt(adviser->form->grid.body, IR_FOR))
        return;
    VEC_EACH (stmt, *adviser->form->grid.body)
        if ((*stmt)->kind == IR_FOR && adviser->form->grid.levels.count == 1)
            adviser->wants_collapse |= advise_on_inner_loop(adviser, *stmt);
    if (is_few && !adviser->wants_collapse && adviser->plan->lanes.count == 1)
        add_advice(adviser, adviser->compiled->loop->loc,
                   arena_format(adviser->arena,
                                "Only %" PRId64 " iterations run in parallel, and a GPU needs tens "
                                "of thousands.",
                                threads),
                   "Put the pragma on a loop with more, or do many such problems in one loop.");
}

static const char *spell_operator(int op)
{
    static const char *const spellings[] = {
        [IR_ADD] = "+",     [IR_MUL] = "*",   [IR_BIT_AND] = "&", [IR_BIT_OR] = "|",
        [IR_BIT_XOR] = "^", [IR_MIN] = "min", [IR_MAX] = "max"};
    return spellings[op];
}

/* A reduction's variable may be used for nothing but its updates. */
static bool is_only_updated(const struct accesses *accesses, const struct ir_array *array, int op)
{
    VEC_EACH (access, accesses->list)
        if (access->array == array &&
            (!access->is_atomic || commuting_operator(access->stmt) != op ||
             is_captured(&accesses->loop->nest, access->stmt)))
            return false;
    return true;
}

static void advise_on_atomic(struct adviser *adviser, const struct access *access)
{
    struct arena *arena = adviser->arena;
    const struct accesses *accesses = adviser->compiled->accesses;
    const struct ir_array *array = access->array;
    const char *name = array_name(array);
    const int op = commuting_operator(access->stmt);
    if (op == NO_OPERATOR || !access->has_offset || access->row)
        return;
    const bool is_only = is_only_updated(accesses, array, op);
    if (poly_is_invariant(access->offset) && (is_only || !array->is_variable))
        add_advice(adviser, access_loc(access),
                   arena_format(arena, "All iterations update %s'%s' atomically, one at a time.",
                                array->is_variable ? "" : "one part of ", name),
                   arena_format(arena, "%s 'reduction(%s: %s)' in place of the atomic pragma.",
                                array->is_variable ? "Use" : "Update a plain variable, with",
                                spell_operator(op), array->is_variable ? name : "variable"));
    else if (is_only && !array->spelling && array->var->type->element->kind == IR_INTEGER &&
             depends_on_data(accesses, access))
        add_advice(adviser, access_loc(access),
                   arena_format(
                       arena, "Atomic updates of '%s' wait for each other where they meet.", name),
                   arena_format(arena,
                                "If it has no more than a few thousand elements, use "
                                "'reduction(%s: %s[0:length])' in place of the atomic pragma.",
                                spell_operator(op), name));
}

void advise_on_parallelism(struct adviser *adviser)
{
    advise_on_grid(adviser);
    VEC_EACH (access, adviser->compiled->accesses->list)
        if (access->is_atomic && access->writes)
            advise_on_atomic(adviser, access);
}
