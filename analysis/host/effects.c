/* Statements and calls, as the interpreter of a stretch sees them, and its passes. */
#include "analysis/host/effects/stretch.h"

#include "analysis/host/header.h"

#include <string.h>

/* Past these, a callee is run once for all its calls, so the work stays linear. */
enum { MOST_STEPS = 20000, DEEPEST_CALL = 12 };
enum { LONGEST_CONDITION = 300 };

/* ---- Calls */

/* Null if the call does not match the definition, which an old-style one need not. */
static const struct value *passed_value(const struct expr *call, const struct value *arguments,
                                        const struct symbol *function, int index)
{
    const expr_list *given = &call->call.arguments;
    bool matches = index < given->count &&
                   given->items[index]->type->kind == function->parameters.items[index]->type->kind;
    return matches ? &arguments[index] : NULL;
}

static struct value run_call_of(struct stretch *stretch, const struct host_function *function,
                                const struct expr *call, const struct value *arguments)
{
    const struct symbol *symbol = function->symbol;
    struct frame frame = {.caller = stretch->frame, .function = function};
    stretch->frame = &frame;
    for (int i = 0; i < symbol->parameters.count; i++) {
        const struct symbol *parameter = symbol->parameters.items[i];
        const struct value *passed = passed_value(call, arguments, symbol, i);
        /* A struct with no known original is simply a local. */
        if (!type_is_record(parameter->type) || (passed && passed->has_bases))
            initialise_variable(stretch, parameter, passed ? *passed : (struct value){0});
    }
    execute(stretch, symbol->body);
    stretch->frame = frame.caller;
    return frame.result;
}

/* Runs the body once in each pass, with parameters that stand for all that any call passes. */
static void run_any_call_of(struct stretch *stretch, const struct host_function *function,
                            const struct expr *call, const struct value *arguments)
{
    const struct symbol *symbol = function->symbol;
    for (int i = 0; i < symbol->parameters.count; i++) {
        const struct value *passed = passed_value(call, arguments, symbol, i);
        if (type_is_scalar(symbol->parameters.items[i]->type))
            assign_variable(stretch, symbol->parameters.items[i],
                            passed ? *passed : (struct value){0});
    }
    if (table_get(&stretch->any_call, function))
        return;
    table_put(stretch->arena, &stretch->any_call, function, function);
    const char *condition = stretch->condition;
    struct frame frame = {.caller = stretch->frame, .function = function};
    stretch->frame = &frame;
    stretch->condition = NULL;
    execute(stretch, symbol->body);
    stretch->condition = condition;
    stretch->frame = frame.caller;
}

static struct value call_defined(struct stretch *stretch, const struct host_function *function,
                                 const struct expr *call, const struct value *arguments)
{
    int depth = 0;
    bool is_recursive = false;
    for (const struct frame *frame = stretch->frame; frame; frame = frame->caller, depth++)
        is_recursive |= frame->function == function;
    if (!is_recursive && depth < DEEPEST_CALL && stretch->steps < MOST_STEPS)
        return run_call_of(stretch, function, call, arguments);
    run_any_call_of(stretch, function, call, arguments);
    return (struct value){0};
}

/* What the pointer was said to point to before it became a `void *`. */
static unsigned argument_holds(const struct expr *argument)
{
    while (argument->kind == EXPR_CAST && argument->cast.kind == CAST_CONVERT &&
           argument->cast.operand->type->kind == TYPE_POINTER)
        argument = argument->cast.operand;
    return argument->type->kind == TYPE_POINTER ? type_holds(argument->type->base) : HOLDS_ANYTHING;
}

static struct value call_library(struct stretch *stretch, const struct library_function *library,
                                 const struct expr *call, const struct value *arguments,
                                 bool is_sure_to_run)
{
    int count = call->call.arguments.count;
    struct affine bytes = affine_of(amount_of(1));
    for (int i = 0; i < count; i++)
        if (argument_role(library, call, i) == ROLE_SIZE)
            bytes = affine_multiply(stretch->arena, bytes, arguments[i].number);

    for (int i = 0; i < count; i++) {
        const struct expr *argument = call->call.arguments.items[i];
        enum argument_role role = argument_role(library, call, i);
        if (role == ROLE_NONE || role == ROLE_SIZE || role == ROLE_PRINTS)
            continue;
        enum use use = role == ROLE_READS || role == ROLE_READS_BYTES ? USE_READ
                       : role == ROLE_KEEPS                           ? USE_KEEP
                       : role == ROLE_FILLS_BYTES && is_sure_to_run   ? USE_OVERWRITE
                                                                      : USE_WRITE;
        bool is_sized =
            role == ROLE_READS_BYTES || role == ROLE_WRITES_BYTES || role == ROLE_FILLS_BYTES;
        note_use(stretch, use, &arguments[i], is_sized ? bytes : (struct affine){0}, argument);
        if (use != USE_READ)
            note_store(stretch, &arguments[i], argument_holds(argument));
    }

    struct value result = call->type->kind == TYPE_POINTER ? value_off_device() : (struct value){0};
    for (int i = 0; library->returns_argument && i < count; i++)
        if (call->call.arguments.items[i]->type->kind == TYPE_POINTER &&
            (i == 0 || argument_role(library, call, i) == ROLE_WRITES))
            value_join(&result, &arguments[i]);
    return result;
}

static struct value apply(struct stretch *stretch, const struct expr *call,
                          const struct value *arguments, bool is_sure_to_run)
{
    struct callee callee = find_callee(stretch->program, call);
    if (callee.library)
        return call_library(stretch, callee.library, call, arguments, is_sure_to_run);
    if (callee.function)
        return call_defined(stretch, callee.function, call, arguments);
    struct outside_call outside = {.call = call,
                                   .callee = evaluate(stretch, call->call.callee),
                                   .arguments = arguments,
                                   .is_sure = stretch->trips.is_known,
                                   .trips = stretch->most_trips,
                                   .condition = stretch->condition};
    VEC_PUSH(stretch->arena, stretch->effects.calls, outside);
    return (struct value){0};
}

struct value evaluate_call(struct stretch *stretch, const struct expr *call)
{
    struct value *arguments = NEW_ARRAY(stretch->arena, struct value, call->call.arguments.count);
    for (int i = 0; i < call->call.arguments.count; i++)
        arguments[i] = evaluate(stretch, call->call.arguments.items[i]);
    return apply(stretch, call, arguments, false);
}

/* ---- Statements */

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

/* ---- Passes */

static struct effects interpret(struct stretch stretch, unsigned reach,
                                void (*run)(struct stretch *stretch, const void *context),
                                const void *context)
{
    if (reach & REACH_ANYWHERE)
        return (struct effects){.everything = USE_WRITE, .reach = reach, .stored = HOLDS_ANYTHING};
    stretch.arena = stretch.program->unit->arena;
    do {
        struct frame frame = {.function = host_function(stretch.program, stretch.function)};
        stretch.frame = &frame;
        stretch.effects = (struct effects){.reach = reach};
        stretch.any_call = (struct table){0};
        stretch.steps = 0;
        stretch.learnt = false;
        run(&stretch, context);
    } while (stretch.learnt);
    /* Nothing more is looked at once everything is written. */
    bool is_cut_short = stretch.effects.everything == USE_WRITE;
    stretch.effects.stored = is_cut_short ? HOLDS_ANYTHING : stretch.stored;
    return stretch.effects;
}

static struct stretch stretch_of(const struct host_program *program, const struct symbol *function,
                                 const struct stmt *where, struct token_range tokens)
{
    return (struct stretch){
        .program = program, .function = function, .where = where, .tokens = tokens};
}

static void run_statement(struct stretch *stretch, const void *stmt)
{
    execute(stretch, stmt);
}

struct effects loop_effects(const struct host_program *program, const struct symbol *function,
                            const struct stmt *where)
{
    return interpret(stretch_of(program, function, where, where->tokens),
                     stmt_reach(program, where), run_statement, where);
}

struct effects own_effects(const struct host_program *program, const struct symbol *function,
                           const struct stmt *where, unsigned reach, unsigned stored)
{
    struct stretch stretch = stretch_of(program, function, where, where->tokens);
    stretch.stored = stretch.stored_outside = stored;
    stretch.trips = stretch.most_trips = affine_of(amount_of(1));
    return interpret(stretch, reach, run_statement, where);
}

struct effects body_effects(const struct host_program *program, const struct symbol *function)
{
    return loop_effects(program, function, function->body);
}

struct effects repeated_effects(const struct host_program *program, const struct symbol *function)
{
    static const struct value any_value;
    const struct stmt *body = function->body;
    struct stretch stretch = stretch_of(program, function, body, body->tokens);
    stretch.arena = program->unit->arena;
    stretch.stored = stretch.stored_outside = HOLDS_INTEGERS;
    VEC_EACH (parameter, function->parameters)
        if ((*parameter)->type->kind != TYPE_POINTER)
            assign_variable(&stretch, *parameter, any_value);
    return interpret(stretch, stmt_reach(program, body), run_statement, body);
}

struct held_call {
    const struct expr *call;
    const char *const *held;
};

/* A string literal, or a choice between such. */
static bool is_literal_text(const struct expr *expr)
{
    expr = expr_without_implicit_casts(expr);
    if (expr->kind == EXPR_CONDITIONAL && expr->conditional.then)
        return is_literal_text(expr->conditional.then) &&
               is_literal_text(expr->conditional.otherwise);
    return expr->kind == EXPR_STRING;
}

static void run_call(struct stretch *stretch, const void *context)
{
    const struct held_call *held = context;
    const expr_list *given = &held->call->call.arguments;
    struct value *arguments = NEW_ARRAY(stretch->arena, struct value, given->count);
    for (int i = 0; i < given->count; i++) {
        if (is_literal_text(given->items[i]))
            arguments[i] = value_off_device();
        else if (held->held[i])
            arguments[i] = value_of_text(stretch, given->items[i]->type, held->held[i]);
        else
            arguments[i] = evaluate(stretch, given->items[i]);
    }
    apply(stretch, held->call, arguments, true);
}

struct effects call_effects(const struct host_program *program, const struct symbol *function,
                            const struct stmt *where, const struct expr *call,
                            const char *const *held)
{
    unsigned reach = callee_reach(program, call);
    for (int i = 0; i < call->call.arguments.count; i++)
        reach |= held[i] ? 0 : expr_reach(program, call->call.arguments.items[i]);
    return interpret(stretch_of(program, function, where, call->tokens), reach, run_call,
                     &(struct held_call){call, held});
}

static void run_expressions(struct stretch *stretch, const void *list)
{
    VEC_EACH (expr, *(const expr_list *)list)
        evaluate(stretch, *expr);
}

struct effects header_effects(const struct host_program *program, const struct symbol *function,
                              const struct stmt *where)
{
    expr_list header = header_expressions(program->unit->arena, where->directive);
    unsigned reach = 0;
    VEC_EACH (expr, header)
        reach |= expr_reach(program, *expr);
    return interpret(stretch_of(program, function, where, where->tokens), reach, run_expressions,
                     &header);
}
