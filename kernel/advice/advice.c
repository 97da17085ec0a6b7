#include "kernel/advice/advice.h"

#include "analysis/nest.h"
#include "ir/intrinsic.h"

#include <string.h>

void add_advice(struct adviser *adviser, struct loc loc, const char *finding, const char *remedy)
{
    advice_list *list = &adviser->list;
    VEC_EACH (earlier, *list)
        if (strcmp(earlier->finding, finding) == 0)
            return;
    const struct advice advice = {loc.file ? loc : adviser->compiled->loop->loc, finding, remedy};
    VEC_PUSH(adviser->arena, *list, advice);
    int at = list->count - 1;
    for (; at > 0 && list->items[at - 1].loc.line > advice.loc.line; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = advice;
}

static bool advise_on_effect(struct ir_stmt *stmt, void *adviser)
{
    if (stmt->kind != IR_EFFECT)
        return false;
    if (strcmp(stmt->text, IR_PRINTF) == 0)
        add_advice(adviser, stmt->loc,
                   "The loop prints, so it gets the plainest kernel and the host waits for it.",
                   "Store what you want to see in an array, and print it after the loop.");
    else
        add_advice(adviser, stmt->loc,
                   "The loop asserts, so it gets the plainest kernel and the host waits for it.",
                   "Build with -DNDEBUG once it is right.");
    return false;
}

static void advise_on_trust(struct adviser *adviser)
{
    const struct accesses *accesses = adviser->compiled->accesses;
    VEC_EACH (access, accesses->list)
        if (access->writes && !access->is_atomic &&
            !array_is_reduced(adviser->form->loop, access->array) && access->has_offset &&
            depends_on_data(accesses, access))
            add_advice(adviser, access_loc(access),
                       arena_format(adviser->arena,
                                    "Where '%s' is written depends on data, so mesicc cannot tell "
                                    "whether two iterations meet there.",
                                    array_name(access->array)),
                       "Run it once with MC_CHECK=1, which will tell.");
}

static void advise_on_obstacle(struct adviser *adviser)
{
    const struct compiled_loop *compiled = adviser->compiled;
    if (compiled->nest->serial_reason || !compiled->loop->obstacle ||
        compiled->nest->directive->device == DEVICE_CPU)
        return;
    add_advice(adviser, compiled->loop->obstacle_loc,
               arena_format(adviser->arena,
                            "A GPU cannot have %s, so the loop's data comes home each time.",
                            compiled->loop->obstacle),
               "Move that out of the loop. A function of yours can stay if its body is in this "
               "file or in a header.");
}

advice_list advise(struct arena *arena, const struct compiled_loop *compiled)
{
    const struct plan *plan = compiled->best_plan;
    struct adviser adviser = {arena, compiled, plan, .form = plan ? plan->form : NULL};
    if (!plan) {
        advise_on_obstacle(&adviser);
        return adviser.list;
    }
    advise_on_parallelism(&adviser);
    advise_on_layout(&adviser);
    advise_on_arithmetic(&adviser);
    ir_any_stmt(&compiled->loop->nest, advise_on_effect, &adviser);
    advise_on_trust(&adviser);
    return adviser.list;
}
