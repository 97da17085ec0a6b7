#include "analysis/host/effects.h"

#include "analysis/host/effects/stretch.h"
#include "analysis/host/header.h"

/* Runs the interpreter until a pass learns nothing new about what the stretch changes. */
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

static void run_function(struct stretch *stretch, const void *function)
{
    execute_function(stretch, function);
}

struct effects body_effects(const struct host_program *program, const struct symbol *function)
{
    const struct host_function *host = host_function(program, function);
    return interpret(stretch_of(program, function, function->body, function->body->tokens),
                     host->reach, run_function, host);
}

struct effects repeated_effects(const struct host_program *program, const struct symbol *function)
{
    const struct stmt *body = function->body;
    struct stretch stretch = stretch_of(program, function, body, body->tokens);
    stretch.arena = program->unit->arena;
    stretch.stored = stretch.stored_outside = HOLDS_INTEGERS;
    VEC_EACH (parameter, function->parameters)
        if ((*parameter)->type->kind != TYPE_POINTER)
            assign_variable(&stretch, *parameter, unknown_value);
    const struct host_function *host = host_function(program, function);
    return interpret(stretch, host->reach, run_function, host);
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
    evaluate_callee(stretch, held->call, arguments, true);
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

static void run_expression(struct stretch *stretch, const void *expr)
{
    evaluate(stretch, expr);
}

struct effects length_effects(const struct host_program *program, const struct symbol *function,
                              const struct expr *length)
{
    return interpret(stretch_of(program, function, function->body, length->tokens),
                     expr_reach(program, length), run_expression, length);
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
