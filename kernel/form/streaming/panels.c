#include "kernel/form/streaming/panels.h"

#include "ir/build.h"
#include "kernel/form/queries.h"

enum panel { NEITHER, OUTER, INNER };

/* By the outermost loop that may be cut and that moves the access. */
static enum panel panel_of(const struct accesses *accesses, const struct access *access)
{
    enum panel panel = NEITHER;
    int movers = 0;
    if (access->writes || access->is_atomic || access->row || depends_on_data(accesses, access))
        return NEITHER;
    for (int depth = access->loops.count - 1; depth >= 0; depth--) {
        const struct ir_stmt *loop = access->loops.items[depth];
        if (!poly_mentions(access->offset, loop->var))
            continue;
        movers++;
        if (may_be_cut(accesses, loop))
            panel = depth == 0 ? OUTER : INNER;
    }
    return movers > 1 ? panel : NEITHER;
}

static bool has_two_panels(const struct accesses *accesses, const struct ir_array *array)
{
    int counts[INNER + 1] = {0};
    VEC_EACH (other, accesses->loop->arrays)
        if ((*other)->parent == array)
            return false;
    VEC_EACH (access, accesses->list)
        if (access->array == array)
            counts[panel_of(accesses, access)]++;
    return counts[OUTER] && counts[INNER] && !counts[NEITHER];
}

static void add_twin(struct ir_loop *loop, const struct accesses *accesses,
                     const struct ir_array *array, struct table *places)
{
    struct arena *arena = accesses->arena;
    struct ir_array *twin = arena_copy(arena, array, sizeof *array);
    twin->var = arena_copy(arena, array->var, sizeof *array->var);
    VEC_PUSH(arena, loop->arrays, twin);
    VEC_EACH (access, accesses->list)
        if (access->array == array && panel_of(accesses, access) == INNER)
            table_put(arena, places, access->place,
                      ir_substitute(arena, see_through(accesses, access->place), array->var,
                                    ir_use(arena, twin->var)));
}

const struct accesses *separate_panels(struct ir_loop *loop, const struct accesses *accesses)
{
    const int count = loop->arrays.count;
    struct table places = {0};
    for (int at = 0; at < count && !loop->obstacle; at++)
        if (has_two_panels(accesses, loop->arrays.items[at]))
            add_twin(loop, accesses, loop->arrays.items[at], &places);
    if (loop->arrays.count == count)
        return accesses;
    loop->nest = ir_with_places(accesses->arena, &loop->nest, &places);
    return find_accesses(accesses->arena, loop);
}
