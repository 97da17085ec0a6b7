/* Dependences that a trial could not rule out, since they hang on values such as a row's length.
 * Each array gets the condition under which the launch must test that iterations do not meet in it.
 * No launch tests the loops inside the grid, so one stays parallel only if that is proved. */
#include "kernel/vet/vet.h"

#include "analysis/dependence/proof.h"
#include "analysis/dependence/subscripts.h"
#include "analysis/footprint.h"
#include "analysis/nest.h"
#include "ir/build.h"
#include "ir/walk.h"

/* An access that has no box goes where data say, and a pragma is believed about that. */
static bool has_boxes(const struct footprint *footprint, const struct ir_array *array)
{
    VEC_EACH (box, footprint->boxes)
        if (box->array == array && !box->offset)
            return false;
    return true;
}

static bool make_serial_unless_proved(struct ir_stmt *stmt, void *accesses)
{
    if (stmt->kind == IR_FOR && stmt->parallel)
        stmt->parallel = worst_dependence(accesses, stmt, true).kind == DEPENDS_NEVER;
    return false;
}

static const struct ir_expr *doubt_about(const struct compiled_loop *compiled,
                                         const struct ir_array *array)
{
    const struct accesses *accesses = compiled->accesses;
    enum dependence_kind worst = DEPENDS_NEVER;
    VEC_EACH (level, compiled->grid.levels) {
        const enum dependence_kind kind = find_dependence(accesses, level->loop, array, true).kind;
        worst = kind > worst ? kind : worst;
    }
    const struct ir_expr *always = ir_int(accesses->arena, &ir_bool, true);
    if (worst != DEPENDS_IF_ROWS_OVERLAP)
        return worst == DEPENDS_NEVER ? NULL : always;
    const struct ir_expr *are_apart = rows_stay_apart(accesses, array);
    if (!are_apart)
        return compiled->nest->directive->claim != CLAIM_INDEPENDENT ||
                       has_boxes(compiled->footprint, array)
                   ? always
                   : NULL;
    return ir_is_int(are_apart, true) ? NULL : ir_unary(accesses->arena, IR_NOT, are_apart);
}

void leave_doubts_to_launch(const struct compiled_loop *compiled)
{
    VEC_EACH (array, compiled->loop->arrays)
        (*array)->doubt = doubt_about(compiled, *array);
    ir_any_stmt(compiled->grid.body, make_serial_unless_proved, (void *)compiled->accesses);
}
