/* How the copies of an array are merged, when each of several devices has updated its own. */
#include "codegen/host/launch/site.h"
#include "ir/update.h"
#include "ir/walk.h"

#include <string.h>

static const char *const folds[] = {
    [IR_ADD] = "SUM", [IR_SUB] = "SUM",         [IR_MUL] = "PRODUCT",   [IR_MIN] = "MIN",
    [IR_MAX] = "MAX", [IR_BIT_AND] = "BIT_AND", [IR_BIT_OR] = "BIT_OR", [IR_BIT_XOR] = "BIT_XOR",
    [IR_AND] = "AND", [IR_OR] = "OR",
};

static const char *fold_text(struct arena *arena, enum ir_op op, const struct ir_type *type)
{
    if (op >= sizeof folds / sizeof *folds || !folds[op])
        return NULL;
    const char *kind = type->kind == IR_FLOAT  ? "REAL"
                       : type->kind == IR_BOOL ? "TRUTH"
                       : type->is_signed       ? "SIGNED"
                                               : "UNSIGNED";
    return arena_format(arena, "{MC_MERGE_%s, %d, MC_%s}", folds[op], (int)type->size, kind);
}

/* An atomic update whose old value nothing else sees is a reduction in all but name. */
static const char *atomic_fold(const struct site *site, const struct access *access)
{
    if (!access->is_atomic || is_packed(access) ||
        is_captured(&site->compiled->loop->nest, access->stmt))
        return NULL;
    struct ir_update update = ir_update_of(site->arena, access->stmt);
    return update.operand && !update.stores ? fold_text(site->arena, update.op, access->place->type)
                                            : NULL;
}

static const char *merge_of_atomics(const struct site *site, const struct ir_array *array)
{
    const char *common = NULL;
    VEC_EACH (access, site->compiled->accesses->list) {
        if (access->array != array)
            continue;
        const char *fold = atomic_fold(site, access);
        if (!fold || (common && strcmp(fold, common) != 0))
            return NULL;
        common = fold;
    }
    return common;
}

const char *merge_of(const struct site *site, const struct ir_array *array)
{
    const struct ir_loop *loop = site->compiled->loop;
    bool is_accessed = false, has_atomics = false;
    int64_t unit = 0; /* Every store covers whole ones. */
    VEC_EACH (access, site->compiled->accesses->list) {
        if (access->array != array)
            continue;
        int64_t own = is_packed(access) ? 1 : access->place->type->align;
        is_accessed = true;
        has_atomics |= access->is_atomic;
        unit = access->writes && (unit == 0 || own < unit) ? own : unit;
    }
    VEC_EACH (reduction, loop->reductions)
        if (reduction->array == array)
            return reduction->partial && is_accessed
                       ? NULL
                       : fold_text(site->arena, reduction->op, reduction->type);
    VEC_EACH (result, loop->results)
        if (result->array == array)
            return unit > 0 ? NULL : "{MC_MERGE_LAST}";
    if (has_atomics)
        return merge_of_atomics(site, array);
    return unit > 0 ? arena_format(site->arena, "{MC_MERGE_CHANGES, %d}", (int)unit) : NULL;
}
