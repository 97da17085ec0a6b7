#include "kernel/plan/reductions.h"

#include "ir/build.h"
#include "rt/mc_rt.h"
#include "support/integer.h"

enum {
    SECTION_BYTES = 32 * 1024,  /* The most shared memory for a block's copies of its sections. */
    MOST_SECTION_THREADS = 256, /* In a block whose threads each have such a copy. */
};

bool is_section_update(struct arena *arena, const struct ir_stmt *stmt,
                       const struct ir_expr **target, const struct ir_expr **value)
{
    const bool is_conditional =
        stmt->kind == IR_IF && stmt->body.count == 1 && !stmt->otherwise.count;
    const struct ir_stmt *assignment = is_conditional ? stmt->body.items[0] : stmt;
    if (assignment->kind != IR_ASSIGN)
        return false;
    *target = assignment->target;
    *value = is_conditional ? ir_select(arena, stmt->value, assignment->value, *target)
                            : assignment->value;
    return true;
}

static bool is_comparison(const struct ir_expr *expr)
{
    return expr->kind == IR_BINARY && ir_is_comparison(expr->op);
}

static bool may_be_atomic(const struct form *form, const struct ir_reduction *reduction)
{
    if (reduction->type->kind == IR_FLOAT && reduction->op != IR_MIN && reduction->op != IR_MAX)
        return false;
    VEC_EACH (access, form->accesses->list) {
        const struct ir_expr *target, *value;
        if (access->array != reduction->array)
            continue;
        /* An atomic touches its element whatever a test says, so the test must do so too. */
        if (!access->has_offset || !is_section_update(form->arena, access->stmt, &target, &value) ||
            !ir_equal(target, access->place) ||
            (access->stmt->kind == IR_IF && !is_comparison(access->stmt->value)))
            return false;
    }
    return true;
}

const struct ir_type *widest_partial(const struct form *form, bool with_sections)
{
    const struct ir_type *widest = form->latest.count ? &ir_i64 : NULL;
    VEC_EACH (reduction, form->loop->reductions)
        if ((reduction->partial || with_sections) &&
            (!widest || reduction->type->size > widest->size))
            widest = reduction->type;
    return widest;
}

int64_t reduction_bytes(const struct form *form, int threads)
{
    const struct ir_type *widest = widest_partial(form, false);
    return widest ? round_up(widest->size * threads, WIDEST_ACCESS) : 0;
}

int64_t joining_bytes(int threads)
{
    return ir_u64.size * threads;
}

void fit_block_to_sections(const struct planner *planner, struct plan *plan)
{
    const struct form *form = plan->form;
    int64_t bytes = 0;
    bool needs_order = false;
    VEC_EACH (reduction, form->loop->reductions) {
        const struct ir_expr *length = reduction->length;
        if (reduction->partial)
            continue;
        if (length->kind != IR_INT || length->integer < 1 || length->integer > SECTION_BYTES)
            return;
        bytes += length->integer * reduction->type->size;
        needs_order |= !may_be_atomic(form, reduction);
    }
    for (int threads = MOST_SECTION_THREADS;
         threads >= WARP_THREADS && needs_order && !form->loop->has_block_clause; threads /= 2) {
        if (bytes * threads <= SECTION_BYTES &&
            bytes * threads + reduction_bytes(form, threads) <= planner->shared_bytes) {
            plan->axes[X].threads = threads;
            plan->axes[Y].threads = plan->axes[Z].threads = 1;
            plan->reductions.sections_fit_threads = true;
            return;
        }
    }
}

void plan_reductions(const struct planner *planner, struct plan *plan)
{
    const struct form *form = plan->form;
    struct reduction_plan *reductions = &plan->reductions;
    int64_t bytes =
        planner->shared_bytes - (plan->lanes.count > 1 ? joining_bytes(plan_threads(plan)) : 0);
    VEC_EACH (stage, plan->stages) /* A product leaves room for scalars alone. */
        bytes =
            stage->product ? reduction_bytes(form, plan_threads(plan)) : bytes - stage_bytes(stage);
    reductions->by_block = reduction_bytes(form, plan_threads(plan)) <= bytes;
    reductions->combine_by_block = joining_bytes(MC_COMBINE_THREADS) <= planner->shared_bytes;
    bytes -= reductions->by_block ? reduction_bytes(form, plan_threads(plan)) : 0;

    const int count = form->loop->reductions.count;
    int section_count = 0;
    VEC_EACH (reduction, form->loop->reductions)
        section_count += !reduction->partial;
    const int64_t share = min_of(bytes, SECTION_BYTES) / max_of(section_count, 1);
    reductions->section_bytes = (int)(share / WIDEST_ACCESS * WIDEST_ACCESS);
    reductions->sections = NEW_ARRAY(form->arena, enum section_method, count);
    for (int at = 0; at < count; at++) {
        const struct ir_reduction *reduction = &form->loop->reductions.items[at];
        if (reductions->sections_fit_threads)
            reductions->sections[at] = SECTION_PER_THREAD_SHARED;
        if (reduction->partial || reductions->sections_fit_threads ||
            !may_be_atomic(form, reduction))
            continue;
        const struct ir_expr *fits =
            ir_binary_int(form->arena, IR_LE, reduction->length,
                          reductions->section_bytes / reduction->type->size);
        const bool is_shared = plan->disjoint && share >= WIDEST_ACCESS && !ir_is_int(fits, false);
        reductions->sections[at] = is_shared ? SECTION_PER_BLOCK : SECTION_ATOMIC;
        if (is_shared)
            plan_assume(plan, fits);
    }
}
