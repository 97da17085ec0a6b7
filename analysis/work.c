#include "analysis/work.h"

#include "ir/build.h"
#include "ir/walk.h"

/* In additions. A count stops at MOST_COUNTED, since shared operands can make a tree vast. */
enum { DIVISION_COST = 8, CALL_COST = 20, ATOMIC_COST = 20, MOST_COUNTED = 1 << 20 };

struct work {
    long fixed;
    const struct ir_expr *in_loops; /* Or null. */
};

static bool count_operation(const struct ir_expr *expr, void *count)
{
    long *total = count;
    if (expr->kind == IR_CALL)
        *total += CALL_COST;
    else if (expr->kind == IR_BINARY && (expr->op == IR_DIV || expr->op == IR_MOD))
        *total += DIVISION_COST;
    else if (expr->operand_count > 0 && expr->kind != IR_CAST && expr->kind != IR_MEMBER)
        *total += 1;
    return *total > MOST_COUNTED;
}

static const struct ir_expr *plus(struct arena *arena, const struct ir_expr *a,
                                  const struct ir_expr *b)
{
    return a && b ? ir_binary(arena, IR_ADD, a, b) : a ? a : b;
}

static bool add_block(const struct accesses *accesses, const ir_block *block, struct work *work);

/* Of one iteration of a loop with this body. */
static const struct ir_expr *work_of_iteration(const struct accesses *accesses,
                                               const ir_block *body)
{
    struct work work = {.fixed = 1};
    if (!add_block(accesses, body, &work))
        return NULL;
    return plus(accesses->arena, ir_real(accesses->arena, &ir_f64, (double)work.fixed),
                work.in_loops);
}

static bool add_loop(const struct accesses *accesses, const struct ir_stmt *loop, struct work *work)
{
    struct arena *arena = accesses->arena;
    struct grid_level level;
    const struct ir_expr *each = work_of_iteration(accesses, &loop->body);
    if (!each || !find_level(accesses, loop, &level))
        return false;
    const struct ir_expr *trips = ir_cast(arena, &ir_f64, level.count);
    work->in_loops = plus(arena, work->in_loops, ir_binary(arena, IR_MUL, trips, each));
    return true;
}

static bool add_block(const struct accesses *accesses, const ir_block *block, struct work *work)
{
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        if (stmt->kind == IR_WHILE)
            return false;
        ir_any_own_expr(stmt, count_operation, &work->fixed);
        work->fixed += stmt->kind == IR_ATOMIC ? ATOMIC_COST : 0;
        if (stmt->kind == IR_FOR ? !add_loop(accesses, stmt, work)
                                 : !add_block(accesses, &stmt->body, work) ||
                                       !add_block(accesses, &stmt->otherwise, work))
            return false;
    }
    return true;
}

struct labels {
    struct arena *arena;
    struct table set;
};

static bool jumps_back(struct ir_stmt *stmt, void *context)
{
    struct labels *passed = context;
    if (stmt->kind == IR_LABEL)
        table_put(passed->arena, &passed->set, stmt->var, stmt);
    return stmt->kind == IR_GOTO && table_get(&passed->set, stmt->var);
}

const struct ir_expr *estimate_work(const struct accesses *accesses, const struct grid *grid)
{
    struct labels passed = {.arena = accesses->arena};
    return ir_any_stmt(grid->body, jumps_back, &passed) ? NULL
                                                        : work_of_iteration(accesses, grid->body);
}
