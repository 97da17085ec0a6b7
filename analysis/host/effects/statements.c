/* Statements in a stretch. Each is run once, whatever its tests say. A test that the stretch cannot
 * change becomes the condition of the guards for all that depends on it. */
#include "analysis/host/effects/stretch.h"

#include <string.h>

enum { LONGEST_CONDITION = 300 }; /* In characters. Further tests are taken to hold. */

static void execute_declaration(struct stretch *stretch, const struct stmt *stmt)
{
    VEC_EACH (declared, stmt->declared) {
        const struct symbol *variable = *declared;
        if (variable->declaration != stmt)
            continue;
        evaluate_written_lengths(stretch, variable->type, stmt->tokens.first);
        if (!variable->initializer || variable->storage != STORAGE_AUTOMATIC)
            continue;
        VEC_EACH (item, variable->initializer->items) {
            struct value value = evaluate(stretch, item->value);
            if (type_is_scalar(variable->type))
                initialise_variable(stretch, variable, value);
        }
    }
}

static void execute_return(struct stretch *stretch, const struct stmt *stmt)
{
    struct value value = evaluate(stretch, stmt->expr);
    if (stretch->frame->return_count++ == 0)
        stretch->frame->result = value;
    else
        value_join(&stretch->frame->result, &value);
}

/* Narrows the running condition, where the test is the same throughout the stretch. */
static void assume(struct stretch *stretch, const struct affine *test, bool is_true)
{
    if (!affine_is_fixed(test) || !test->start.text ||
        (stretch->condition && strlen(stretch->condition) > LONGEST_CONDITION))
        return;
    stretch->condition =
        arena_format(stretch->arena, "%s%s%s%s", stretch->condition ? stretch->condition : "",
                     stretch->condition ? " && " : "", is_true ? "" : "!",
                     amount_operand(stretch->arena, test->start));
}

static bool always_leaves(const struct stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK)
        return stmt->block.count > 0 && always_leaves(VEC_LAST(stmt->block));
    return stmt->kind == STMT_RETURN || stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE;
}

/* Whether a jump leads into either branch of an `if`, or into what follows it. */
static bool is_bypassed(const struct host_function *function, const struct stmt *stmt)
{
    struct token_range rest = {stmt->tokens.last + 1, stmt->parent->tokens.last};
    return is_jumped_into(function, stmt->branch.then->tokens) || is_jumped_into(function, rest) ||
           (stmt->branch.otherwise && is_jumped_into(function, stmt->branch.otherwise->tokens));
}

/* After `if (test) return;` the test stays false to the end of the block. */
static void execute_if(struct stretch *stretch, const struct stmt *stmt)
{
    const char *outer = stretch->condition;
    struct affine test = evaluate(stretch, stmt->branch.condition).number;
    if (!type_is_integer(stmt->branch.condition->type) ||
        is_bypassed(stretch->frame->function, stmt))
        test.is_known = false;
    stretch->trips.is_known = false;
    assume(stretch, &test, true);
    execute(stretch, stmt->branch.then);
    stretch->condition = outer;
    assume(stretch, &test, false);
    execute(stretch, stmt->branch.otherwise);
    if (stmt->parent->kind != STMT_BLOCK || !always_leaves(stmt->branch.then))
        stretch->condition = outer;
}

void execute(struct stretch *stretch, const struct stmt *stmt)
{
    if (!stmt)
        return;
    const char *condition = stretch->condition;
    struct affine trips = stretch->trips, most_trips = stretch->most_trips;
    stretch->effects.has_uncounted_loop |= stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
    if (stmt->kind == STMT_WHILE || (stmt->kind == STMT_DO && !runs_once(stmt)))
        stretch->most_trips.is_known = false;
    if (stmt->kind == STMT_WHILE || stmt->kind == STMT_SWITCH)
        stretch->trips.is_known = false;
    if (stmt->kind == STMT_IF)
        execute_if(stretch, stmt);
    else if (stmt->kind == STMT_DECLARATION)
        execute_declaration(stretch, stmt);
    else if (stmt->kind == STMT_FOR)
        execute_for(stretch, stmt);
    else if (stmt->kind == STMT_RETURN)
        execute_return(stretch, stmt);
    else
        execute_children(stretch, stmt);
    if (stmt->kind != STMT_IF)
        stretch->condition = condition;
    stretch->trips = trips;
    stretch->most_trips = most_trips;
}
