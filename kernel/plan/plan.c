#include "kernel/plan/plan.h"

#include "ir/build.h"

static bool has_conjunct(const struct ir_expr *conjunction, const struct ir_expr *condition)
{
    if (conjunction->kind == IR_BINARY && conjunction->op == IR_AND)
        return has_conjunct(conjunction->operands[0], condition) ||
               has_conjunct(conjunction->operands[1], condition);
    return ir_equal(conjunction, condition);
}

void plan_assume(struct plan *plan, const struct ir_expr *condition)
{
    if (condition->kind == IR_BINARY && condition->op == IR_AND) {
        plan_assume(plan, condition->operands[0]);
        plan_assume(plan, condition->operands[1]);
    } else if (!has_conjunct(plan->assumes, condition)) {
        plan->assumes = ir_binary(plan->form->arena, IR_AND, plan->assumes, condition);
    }
}

int plan_threads(const struct plan *plan)
{
    const int threads = plan->axes[X].threads * plan->axes[Y].threads * plan->axes[Z].threads;
    return threads ? threads * (plan->lanes.count > 1 ? plan->lanes.count : 1) : MAX_BLOCK_THREADS;
}

int plan_copies(const struct plan *plan)
{
    return plan->axes[X].copies * plan->axes[Y].copies * plan->axes[Z].copies;
}

int plan_span(const struct plan *plan, int axis)
{
    return plan->axes[axis].threads * plan->axes[axis].copies;
}

bool plan_has_product(const struct plan *plan)
{
    return plan->stages.count && plan->stages.items[0].product;
}

const ir_block *stage_body(const struct form *form, const struct stage *stage)
{
    return stage->loop ? &stage->loop->body : form->grid.body;
}

int64_t stage_bytes(const struct stage *stage)
{
    int64_t bytes = 0;
    VEC_EACH (tile, stage->tiles)
        if (!tile->is_table)
            bytes += tile->volume * tile->type->size *
                     (tile_term_of(tile, CHUNKED) ? stage->buffers : 1);
    return bytes;
}

int64_t plan_staged_bytes(const struct plan *plan)
{
    int64_t bytes = 0;
    VEC_EACH (stage, plan->stages)
        bytes += stage_bytes(stage);
    return bytes;
}

bool is_staged(const stage_list *stages, const struct ir_array *array)
{
    VEC_EACH (stage, *stages)
        VEC_EACH (tile, stage->tiles)
            if (tile->array == array)
                return true;
    return false;
}

const struct tile_member *staged_member(const struct stage *stage, const struct ir_expr *place,
                                        const struct tile **tile)
{
    VEC_EACH (each, stage->tiles) {
        VEC_EACH (member, each->members) {
            if (member->access->place == place) {
                *tile = each;
                return member;
            }
        }
    }
    return NULL;
}
