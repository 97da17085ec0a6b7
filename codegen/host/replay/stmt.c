/* Statements as steps and jumps, and the frame of the nest around them. */
#include "analysis/nest.h"
#include "codegen/host/replay/recorder.h"
#include "ir/build.h"
#include "ir/intrinsic.h"
#include "ir/update.h"
#include "ir/walk.h"
#include "rt/mc_replay.h"

#include <assert.h>
#include <string.h>

enum { NO_LEVEL = -1 };

static void record_block(struct recorder *recorder, const ir_block *block);

static int *label_of(struct recorder *recorder, const void *name)
{
    if (!table_get(&recorder->labels, name))
        table_put(recorder->arena, &recorder->labels, name, new_step_label(recorder));
    return table_get(&recorder->labels, name);
}

/* A serial sum of a million floats loses most of its digits, and a device's does not. So each term
 * is moved on to a total in double, which is a far better yardstick than the serial result. */
static void gather(struct recorder *recorder, struct ir_var *partial)
{
    struct ir_var *total = table_get(&recorder->totals, partial);
    if (total)
        add_step(recorder, (struct step){"GATHER", .to = register_of(recorder, total),
                                         .a = register_of(recorder, partial)});
}

static void record_assignment(struct recorder *recorder, const struct ir_expr *target,
                              const struct ir_expr *value)
{
    record_store(recorder, target, value, sharing_of_place(recorder, target, true));
    if (target->kind == IR_VAR)
        gather(recorder, target->var);
}

static void record_declaration(struct recorder *recorder, const struct ir_stmt *stmt)
{
    const struct ir_expr *variable = ir_use(recorder->arena, stmt->var);
    if (stmt->value)
        record_assignment(recorder, variable, stmt->value);
    else if (is_in_register(recorder, variable))
        add_step(recorder, (struct step){"MOVE", .to = register_of(recorder, stmt->var),
                                         .a = constant_register(recorder, MC_NO_VALUE)});
}

/* `if (x > most) most = x;` is recorded as a selection, which may be seen to have no cliff. */
static bool is_selection(const struct recorder *recorder, const struct ir_stmt *stmt)
{
    const struct ir_stmt *only = stmt->body.count == 1 ? stmt->body.items[0] : NULL;
    return only && only->kind == IR_ASSIGN && stmt->otherwise.count == 0 &&
           is_in_register(recorder, only->target) && only->target->type->kind == IR_FLOAT;
}

static void record_if(struct recorder *recorder, const struct ir_stmt *stmt)
{
    if (is_selection(recorder, stmt)) {
        const struct ir_stmt *only = stmt->body.items[0];
        record_assignment(recorder, only->target,
                          ir_select(recorder->arena, stmt->value, only->value, only->target));
        return;
    }
    int *otherwise = new_step_label(recorder), *end = new_step_label(recorder);
    add_jump_unless(recorder, record_expr(recorder, stmt->value), otherwise);
    record_block(recorder, &stmt->body);
    if (stmt->otherwise.count > 0)
        add_jump(recorder, end);
    place_step_label(recorder, otherwise);
    record_block(recorder, &stmt->otherwise);
    place_step_label(recorder, end);
}

/* ---- Loops */

static bool has_inner_level(const struct recorder *recorder, const struct ir_stmt *loop, int level)
{
    return level + 1 < recorder->compiled->nest->levels.count && loop->body.count == 1 &&
           loop->body.items[0]->kind == IR_FOR;
}

/* An IR_FOR or an IR_WHILE. `level` is its place among the nest's parallel loops. */
static void record_repetition(struct recorder *recorder, const struct ir_stmt *loop, int level)
{
    struct arena *arena = recorder->arena;
    const struct ir_expr *index = loop->kind == IR_FOR ? ir_use(arena, loop->var) : NULL;
    int *outer_break = recorder->on_break, *outer_continue = recorder->on_continue;
    int *test = new_step_label(recorder), *next = new_step_label(recorder),
        *end = new_step_label(recorder);
    recorder->on_break = end;
    recorder->on_continue = next;
    if (index)
        record_assignment(recorder, index, loop->value);
    const bool forks = level == NO_LEVEL && loop->parallel;
    if (level != NO_LEVEL)
        add_step(recorder, (struct step){"ENTER", .a = level});
    else if (forks)
        add_step(recorder,
                 (struct step){"FORK", loop->var->type, .a = register_of(recorder, loop->var),
                               .c = add_named_site(recorder, loop->var->name)});
    place_step_label(recorder, test);
    const struct ir_expr *condition =
        index ? ir_binary(arena, loop->compare, index, loop->limit) : loop->value;
    add_jump_unless(recorder, record_expr(recorder, condition), end);
    if (level != NO_LEVEL)
        add_step(recorder, (struct step){"NEXT", .a = level});
    else if (forks)
        add_step(recorder, (struct step){.operation = "BRANCH"});
    if (level != NO_LEVEL && has_inner_level(recorder, loop, level)) {
        record_repetition(recorder, loop->body.items[0], level + 1);
    } else {
        if (level != NO_LEVEL)
            add_step(recorder, (struct step){"ITERATE", .label = next});
        record_block(recorder, &loop->body);
    }
    place_step_label(recorder, next);
    if (index)
        record_assignment(recorder, index, ir_binary(arena, IR_ADD, index, loop->step));
    add_jump(recorder, test);
    place_step_label(recorder, end);
    if (forks)
        add_step(recorder, (struct step){.operation = "JOIN"});
    recorder->on_break = outer_break;
    recorder->on_continue = outer_continue;
}

/* ---- Switches */

/* Jumps to the case that has this value. Sets *fallback at a default. */
static void record_dispatch(struct recorder *recorder, const ir_block *block, int value,
                            int **fallback)
{
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        if (stmt->kind == IR_CASE && stmt->value) {
            const struct step differs = {"NE", stmt->value->type, .a = value,
                                         .b = record_expr(recorder, stmt->value)};
            add_jump_unless(recorder, add_result(recorder, differs), label_of(recorder, stmt));
        } else if (stmt->kind == IR_CASE) {
            *fallback = label_of(recorder, stmt);
        } else if (stmt->kind != IR_SWITCH) {
            record_dispatch(recorder, &stmt->body, value, fallback);
            record_dispatch(recorder, &stmt->otherwise, value, fallback);
        }
    }
}

static void record_switch(struct recorder *recorder, const struct ir_stmt *stmt)
{
    int *outer_break = recorder->on_break, *end = new_step_label(recorder), *fallback = end;
    record_dispatch(recorder, &stmt->body, record_expr(recorder, stmt->value), &fallback);
    add_jump(recorder, fallback);
    recorder->on_break = end;
    record_block(recorder, &stmt->body);
    recorder->on_break = outer_break;
    place_step_label(recorder, end);
}

/* ---- The rest */

static void record_atomic(struct recorder *recorder, struct ir_stmt *atomic)
{
    const enum sharing sharing = sharing_of_atomic(recorder, atomic);
    const int old = record_load(recorder, atomic->target, sharing);
    add_step(recorder, (struct step){"MOVE", .to = register_of(recorder, atomic->var), .a = old});
    if (atomic->value)
        record_store(recorder, atomic->target, atomic->value, sharing);
    if (is_captured(&recorder->compiled->loop->nest, atomic))
        add_step(recorder, (struct step){"CAPTURE", .a = sharing == SHARING_ORDERED});
}

/* Nothing is printed. After a failed assertion the real run will stop the program. */
static void record_effect(struct recorder *recorder, const struct ir_stmt *effect)
{
    if (strcmp(effect->text, IR_ASSERT_FAIL) == 0)
        add_step(recorder, (struct step){.operation = "END"});
    VEC_EACH (argument, effect->arguments)
        if ((*argument)->kind != IR_STRING)
            record_expr(recorder, *argument);
}

static void record_stmt(struct recorder *recorder, struct ir_stmt *stmt)
{
    switch (stmt->kind) {
    case IR_DECLARE:
        record_declaration(recorder, stmt);
        break;
    case IR_ASSIGN:
        record_assignment(recorder, stmt->target, stmt->value);
        break;
    case IR_BLOCK:
        record_block(recorder, &stmt->body);
        break;
    case IR_IF:
        record_if(recorder, stmt);
        break;
    case IR_FOR:
    case IR_WHILE:
        record_repetition(recorder, stmt, NO_LEVEL);
        break;
    case IR_SWITCH:
        record_switch(recorder, stmt);
        break;
    case IR_CASE:
    case IR_LABEL:
        place_step_label(recorder, label_of(recorder, stmt->var ? (void *)stmt->var : stmt));
        break;
    case IR_BREAK:
    case IR_CONTINUE:
        add_jump(recorder, stmt->kind == IR_BREAK ? recorder->on_break : recorder->on_continue);
        break;
    case IR_GOTO:
        add_jump(recorder, label_of(recorder, stmt->var));
        break;
    case IR_ATOMIC:
        record_atomic(recorder, stmt);
        break;
    case IR_EFFECT:
        record_effect(recorder, stmt);
        break;
    default:
        assert(stmt->kind == IR_COMMENT);
    }
}

static void record_block(struct recorder *recorder, const ir_block *block)
{
    VEC_EACH (stmt, *block)
        record_stmt(recorder, *stmt);
}

/* ---- The nest */

struct copy_search {
    const struct ir_loop *loop;
    const struct ir_var *var;
    int copies_left;
};

/* A macro for a maximum may keep the running value in a temporary, which then has no serial one. */
static bool copies_partial(struct ir_stmt *stmt, void *context)
{
    const struct copy_search *search = context;
    const struct ir_var *set = stmt->kind == IR_ASSIGN ? ir_place_var(stmt->target) : stmt->var;
    if (set != search->var || !stmt->value)
        return false;
    VEC_EACH (reduction, search->loop->reductions)
        if (reduction->partial && ir_mentions(stmt->value, reduction->partial))
            return true;
    return stmt->value->kind == IR_VAR && search->copies_left > 0 &&
           ir_any_stmt(
               &search->loop->nest, copies_partial,
               &(struct copy_search){search->loop, stmt->value->var, search->copies_left - 1});
}

static enum sharing sharing_of_result(const struct ir_loop *loop, const struct ir_result *result)
{
    enum { MOST_COPIES = 3 };
    struct copy_search search = {loop, result->var, MOST_COPIES};
    return ir_any_stmt(&loop->nest, copies_partial, &search) ? SHARING_ORDERED : SHARING_REDUCED;
}

static void load_local(struct recorder *recorder, const struct ir_array *home, struct ir_var *local)
{
    record_store(recorder, ir_use(recorder->arena, local),
                 whole_array(recorder->arena, home, local->type), SHARING_REDUCED);
}

static void store_local(struct recorder *recorder, const struct ir_array *home,
                        struct ir_var *local, enum sharing sharing)
{
    record_store(recorder, whole_array(recorder->arena, home, local->type),
                 ir_use(recorder->arena, local), sharing);
}

static void start_scalar(struct recorder *recorder, const struct ir_reduction *reduction)
{
    struct ir_var *partial = reduction->partial;
    if (reduction->op == IR_ADD && ir_same_type(partial->type, &ir_f32) &&
        !table_get(&recorder->addressed, partial))
        table_put(recorder->arena, &recorder->totals, partial,
                  ir_new_var(recorder->arena, IR_LOCAL, partial->name, partial->type));
    load_local(recorder, reduction->array, partial);
    gather(recorder, partial);
}

static void finish_scalar(struct recorder *recorder, const struct ir_reduction *reduction)
{
    struct ir_var *total = table_get(&recorder->totals, reduction->partial);
    store_local(recorder, reduction->array, total ? total : reduction->partial,
                total ? SHARING_GATHERED : SHARING_REDUCED);
}

static void record_section(struct recorder *recorder, const struct ir_reduction *reduction)
{
    struct arena *arena = recorder->arena;
    const int64_t size = reduction->type->size;
    struct step step = {"SECTION", .a = register_of(recorder, reduction->array->var)};
    step.b = record_expr(recorder, ir_binary_int(arena, IR_MUL, reduction->first, size));
    step.c = record_expr(recorder, ir_binary_int(arena, IR_MUL, reduction->length, size));
    recorder->hides_subscripts = true;
    add_step(recorder, step);
}

static bool note_address(const struct ir_expr *expr, void *context)
{
    struct recorder *recorder = context;
    const struct ir_var *var = expr->kind == IR_ADDRESS ? ir_place_var(expr->operands[0]) : NULL;
    if (var)
        table_put(recorder->arena, &recorder->addressed, var, var);
    return false;
}

void record_loop(struct recorder *recorder)
{
    const struct ir_loop *loop = recorder->compiled->loop;
    ir_any_expr_in(&loop->nest, note_address, recorder);
    VEC_EACH (reduction, loop->reductions)
        (reduction->partial ? start_scalar : record_section)(recorder, reduction);
    VEC_EACH (result, loop->results)
        load_local(recorder, result->array, result->var);
    record_repetition(recorder, loop->nest.items[0], 0);
    add_step(recorder, (struct step){.operation = "LEAVE"});
    VEC_EACH (reduction, loop->reductions)
        if (reduction->partial)
            finish_scalar(recorder, reduction);
    VEC_EACH (result, loop->results)
        store_local(recorder, result->array, result->var, sharing_of_result(loop, result));
    add_step(recorder, (struct step){.operation = "END"});
}

struct ir_var *index_of_level(const struct recorder *recorder, int level)
{
    const struct ir_stmt *loop = recorder->compiled->loop->nest.items[0];
    struct ir_var *counter = NULL;
    for (int at = 0;; at++, loop = loop->body.items[0]) {
        counter = at == level ? loop->var : counter;
        if (!has_inner_level(recorder, loop, at))
            break;
    }
    /* Where the loop only counts, the innermost body works out the user's index. */
    const char *name = counter ? recorder->compiled->nest->levels.items[level].index->name : "";
    if (!counter || strcmp(counter->name, name) == 0)
        return counter;
    VEC_EACH (stmt, loop->body) {
        struct ir_var *var = (*stmt)->kind == IR_DECLARE ? (*stmt)->var : NULL;
        if (var && strcmp(var->name, name) == 0 && var->type->kind == IR_INTEGER &&
            !table_get(&recorder->addressed, var))
            return var;
    }
    return counter;
}
