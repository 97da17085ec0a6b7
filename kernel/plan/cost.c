#include "kernel/plan/cost.h"

#include "support/integer.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static const double CALL = 8;          /* Of a math function, a quotient or a remainder. */
static const double PRODUCT = 0.25;    /* Most are fused with a sum. */
static const double UNKNOWN_TRIPS = 8; /* What a loop of unknown length counts as. */
static const double SHARED_READ = 3, WIDE_SHARED_WORD = 1.5; /* Alone, and in a wide read. */
static const double CACHED_READ = 6, SCATTERED_READ = 40;    /* Of an element that is not staged. */
static const double TILE_LOAD = 14;                          /* Of a word, into shared memory. */
static const double BARRIER = 60;
static const double EXPOSED_LATENCY = 150; /* Of a chunk that is not loaded ahead. */
enum {
    MAX_GROUP_WORK = 1400, /* Of the steps of a chunk that are unrolled together, for all copies. */
    MAX_UNROLLING = 16,
    MOST_COUNTED_WORDS = 1024, /* Far more than any thread has registers. */
};

static double expr_work(const struct ir_expr *expr)
{
    if (!expr || ir_is_place(expr))
        return 0;
    double work = 0;
    if (expr->kind == IR_CALL ||
        (expr->kind == IR_BINARY && (expr->op == IR_DIV || expr->op == IR_MOD)))
        work = CALL;
    else if (expr->kind == IR_BINARY || expr->kind == IR_SELECT)
        work = expr->kind == IR_BINARY && expr->op == IR_MUL ? PRODUCT : 1;
    for (int at = 0; at < expr->operand_count; at++)
        work += expr_work(expr->operands[at]);
    return work;
}

static double repeats(const struct form *form, const struct ir_stmt *stmt)
{
    if (stmt->kind != IR_FOR)
        return stmt->kind == IR_WHILE ? UNKNOWN_TRIPS : 1;
    const int64_t trips = constant_trips(form, stmt);
    return trips < 0 ? UNKNOWN_TRIPS : (double)trips;
}

double work_of(const struct form *form, const ir_block *block)
{
    double work = 0;
    VEC_EACH (stmt, *block)
        work += expr_work((*stmt)->value) + repeats(form, *stmt) * work_of(form, &(*stmt)->body) +
                work_of(form, &(*stmt)->otherwise);
    return work;
}

static bool branches(const struct ir_expr *expr, void *context)
{
    (void)context;
    if (expr->kind == IR_CALL)
        return strcmp(expr->text, "rsqrtf") != 0 && !starts_with(expr->text, "fabs");
    return expr->kind == IR_BINARY && expr->op == IR_DIV && expr->type->kind == IR_FLOAT;
}

bool copies_overlap(const ir_block *block)
{
    return !ir_any_expr_in(block, branches, NULL);
}

double access_frequency(const struct form *form, const struct access *access,
                        const struct ir_stmt *scope)
{
    double frequency = 1;
    for (int depth = access->loops.count - 1;
         depth >= form->grid.levels.count && access->loops.items[depth] != scope; depth--)
        frequency *= repeats(form, access->loops.items[depth]);
    return frequency;
}

bool is_scattered(const struct form *form, const struct access *access)
{
    int64_t bytes;
    return !constant_stride_along(form, access, form_x_loop(form), &bytes) ||
           llabs(bytes) > SECTOR_BYTES;
}

int stage_unrolling(const struct plan *plan, const struct stage *stage)
{
    const double work =
        plan_copies(plan) * (work_of(plan->form, stage_body(plan->form, stage)) + 0.01);
    int unrolling = 1;
    while (unrolling < stage->chunk && unrolling < MAX_UNROLLING &&
           2 * unrolling * work <= MAX_GROUP_WORK)
        unrolling *= 2;
    return unrolling;
}

/* What one thread pays to read a tile during `steps` iterations of the stage's loop. The device's
 * compiler reads each element once, and joins neighbours. */
static double reading_cost(const struct plan *plan, const struct tile *tile, int steps)
{
    double reads = tile->members.count, box = 1, neighbours = 1;
    for (int at = 0; at < tile->dimension_count; at++) {
        double span = (double)tile->dimensions[at].extent, runs = 1;
        VEC_EACH (term, tile->terms) {
            if (term->dimension != at)
                continue;
            double own = term->source == CHUNKED ? steps : (double)term->extent;
            if (term->source < AXES) {
                own = plan->axes[term->source].run;
                runs *= plan->axes[term->source].copies / own;
            }
            reads *= own;
            span -= (double)llabs(term->multiple) * ((double)term->extent - own);
        }
        reads *= runs;
        box *= span * runs;
        neighbours = at == tile->innermost ? span : neighbours;
    }
    if (tile_term_of(tile, X) && (double)plan->axes[X].run < neighbours)
        neighbours = plan->axes[X].run; /* Only then does each thread start at an aligned place. */
    const double words = tile->type->size > 4 ? 2 : 1;
    return (box < reads ? box : reads) *
           (neighbours * words >= 4 ? WIDE_SHARED_WORD * words : SHARED_READ);
}

/* Short rows waste much of what memory delivers. The chunks of a loop mostly come from the cache,
 * which wants a sector or two; a stage that runs once streams from memory, which wants more. */
static double moving_cost(const struct stage *stage, int64_t row_length, int64_t size)
{
    const double row_bytes = (double)(row_length * size);
    const double waste = !stage->loop                   ? 1 + 4 * SECTOR_BYTES / row_bytes
                         : row_bytes < 2 * SECTOR_BYTES ? 0.5 + SECTOR_BYTES / row_bytes
                                                        : 1;
    return TILE_LOAD * waste * (size > 4 ? 2 : 1);
}

double stage_cost(const struct plan *plan, const struct stage *stage)
{
    const struct form *form = plan->form;
    const ir_block *body = stage_body(form, stage);
    const int unrolling = stage_unrolling(plan, stage);
    const double copies = plan_copies(plan), threads = plan_threads(plan);
    double cost = work_of(form, body) +
                  (BARRIER + (stage->buffers > 1 ? 0 : EXPOSED_LATENCY)) / stage->chunk / copies;
    VEC_EACH (tile, stage->tiles) {
        if (stage->loop && !tile_term_of(tile, CHUNKED))
            continue; /* Loaded once, and kept in registers. */
        cost += reading_cost(plan, tile, unrolling) / unrolling / copies;
        cost += moving_cost(stage, tile->dimensions[0].extent, tile->type->size) *
                (double)tile_elements(tile) / stage->chunk / threads / copies;
    }
    const struct tile *tile;
    const int64_t row_length = plan_span(plan, X);
    VEC_EACH (access, form->accesses->list) {
        if (staged_member(stage, access->place, &tile) || !block_holds(body, access))
            continue;
        const double each = is_scattered(form, access) ? SCATTERED_READ
                            : stage->loop              ? CACHED_READ
                                          : moving_cost(stage, row_length, access->size);
        cost += access_frequency(form, access, stage->loop) * each;
    }
    const int64_t trips = stage->loop ? constant_trips(form, stage->loop) : -1;
    /* A last chunk that is not whole runs without unrolling. */
    return trips > 0 ? cost * (1 + (double)(trips % stage->chunk) / (double)trips) : cost;
}

struct carried {
    const struct form *form;
    const struct stage *stage;
    bool has_reached;
    int64_t words;
};

static bool count_carried(struct ir_stmt *stmt, void *context)
{
    struct carried *carried = context;
    const struct ir_stmt *loop = carried->stage->loop;
    if (loop ? stmt == loop : stmt->kind == IR_FOR)
        return carried->has_reached = true;
    if (stmt->kind == IR_DECLARE && (stmt->var->type->kind == IR_FLOAT ||
                                     !table_get(&carried->form->accesses->definitions, stmt->var)))
        carried->words += (stmt->var->type->size + 3) / 4;
    return false;
}

int words_per_copy(const struct form *form, const struct stage *stage)
{
    struct carried carried = {.form = form, .stage = stage};
    ir_any_stmt(form->grid.body, count_carried, &carried);
    return !carried.has_reached || !carried.words ? 1
                                                  : (int)min_of(carried.words, MOST_COUNTED_WORDS);
}
