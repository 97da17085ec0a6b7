/* Statements and calls, as the interpreter of a stretch sees them, and its passes. */
#include "analysis/host/stretch.h"

#include "analysis/host/header.h"
#include "parser/constant.h"
#include "parser/walk.h"

#include <string.h>

/* Past these, a callee is run once for all its calls, so the work stays linear. */
enum { MOST_STEPS = 20000, DEEPEST_CALL = 12 };
enum { LONGEST_CONDITION = 300 };

/* ---- Counted loops */

struct counted_loop {
    const struct symbol *index;
    const struct expr *first, *bound;
    int64_t step;
    enum op comparison;
};

static bool names(const struct expr *expr, const struct symbol *variable)
{
    expr = expr_without_implicit_casts(expr);
    return expr->kind == EXPR_NAME && expr->symbol == variable;
}

static bool find_step(const struct expr *step, struct counted_loop *loop)
{
    const struct expr *target = step ? changed_lvalue(step) : NULL;
    if (!target || target->kind != EXPR_NAME)
        return false;
    loop->index = target->symbol;
    loop->step = 1;
    enum op op = step->kind == EXPR_ASSIGN ? step->assign.op : step->increment.op;
    if (step->kind == EXPR_ASSIGN && !const_int(step->assign.value, &loop->step))
        return false;
    if ((op != OP_ADD && op != OP_SUB) || loop->step <= 0 || loop->step > INT32_MAX)
        return false;
    loop->step = op == OP_ADD ? loop->step : -loop->step;
    return true;
}

static bool find_first(const struct stmt *init, struct counted_loop *loop)
{
    if (init && init->kind == STMT_DECLARATION && init->declared.count == 1 &&
        init->declared.items[0] == loop->index && loop->index->initializer &&
        loop->index->initializer->items.count == 1)
        loop->first = loop->index->initializer->items.items[0].value;
    else if (init && init->kind == STMT_EXPR && init->expr->kind == EXPR_ASSIGN &&
             init->expr->assign.op == OP_NONE && names(init->expr->assign.target, loop->index))
        loop->first = init->expr->assign.value;
    return loop->first;
}

static bool find_bound(const struct expr *condition, struct counted_loop *loop)
{
    if (!condition || condition->kind != EXPR_BINARY ||
        !names(condition->binary.left, loop->index) ||
        !type_is_integer(condition->binary.right->type))
        return false;
    loop->comparison = condition->binary.op;
    loop->bound = condition->binary.right;
    if (loop->step > 0)
        return loop->comparison == OP_LT || loop->comparison == OP_LE;
    return loop->comparison == OP_GT || loop->comparison == OP_GE;
}

struct body_check {
    const struct symbol *index;
    bool changes_index, may_end_early;
};

static bool check_body_expr(struct expr *expr, void *context)
{
    struct body_check *check = context;
    const struct expr *target = changed_lvalue(expr);
    const struct symbol *called = expr->kind == EXPR_CALL ? expr_called_function(expr) : NULL;
    check->changes_index |= target && names(target, check->index);
    check->may_end_early |= called && called->is_noreturn;
    return true;
}

static bool check_body_stmt(struct stmt *stmt, void *context)
{
    struct body_check *check = context;
    check->may_end_early |= stmt->kind == STMT_BREAK || stmt->kind == STMT_RETURN ||
                            stmt->kind == STMT_GOTO || stmt->kind == STMT_COMPUTED_GOTO;
    return true;
}

static bool is_counted(const struct stretch *stretch, const struct stmt *stmt,
                       struct counted_loop *loop)
{
    if (!find_step(stmt->loop.step, loop) || !find_first(stmt->loop.init, loop) ||
        !find_bound(stmt->loop.condition, loop))
        return false;
    const struct symbol *index = loop->index;
    if (!type_is_integer(index->type) || type_size(index->type) < 4 ||
        index->storage != STORAGE_AUTOMATIC || index->is_address_taken ||
        is_jumped_into(stretch->frame->function, stmt->loop.body->tokens))
        return false;
    struct body_check check = {.index = index};
    walk_stmt(&(struct visitor){check_body_expr, check_body_stmt, &check}, stmt->loop.body);
    /* A bound that is never reached may be SIZE_MAX, which no count can express. */
    return !check.changes_index && !(check.may_end_early && type_size(loop->bound->type) > 4);
}

/* The greatest value that it takes as the loops around it run, or with `sign` -1 the least. */
static struct affine extreme_of(struct arena *arena, struct affine form, int64_t sign)
{
    for (; form.term_count > 0; form.term_count--) {
        const struct term term = form.terms[form.term_count - 1];
        const struct amount last = amount_subtract(arena, *term.count, amount_of(1));
        if (term.stride.text)
            return (struct affine){0};
        if ((term.stride.constant > 0) == (sign > 0))
            form.start = amount_add(arena, form.start, amount_multiply(arena, term.stride, last));
    }
    return form;
}

/* The index inside the body, or null if it cannot be bounded. That of a triangular loop is taken to
 * run over all that it ever does. */
static const struct value *index_value(struct stretch *stretch, const struct counted_loop *loop)
{
    struct arena *arena = stretch->arena;
    struct affine first = evaluate(stretch, loop->first).number;
    struct affine bound = extreme_of(arena, evaluate(stretch, loop->bound).number, loop->step);
    if (loop->step == 1 || loop->step == -1)
        first = extreme_of(arena, first, -loop->step);
    if (!affine_is_fixed(&first) || !affine_is_fixed(&bound))
        return NULL;
    int64_t stride = loop->step > 0 ? loop->step : -loop->step;
    bool includes_bound = loop->comparison == OP_LE || loop->comparison == OP_GE;
    struct amount count = loop->step > 0 ? amount_subtract(arena, bound.start, first.start)
                                         : amount_subtract(arena, first.start, bound.start);
    count = amount_add(arena, count, amount_of(stride - 1 + includes_bound));
    if (!count.text)
        count.constant /= stride;
    else if (stride > 1)
        count = amount_of_text(
            arena_format(arena, "(%s / %d)", amount_operand(arena, count), (int)stride));

    struct value *index = NEW(arena, struct value);
    index->number = first;
    index->number.terms[index->number.term_count++] =
        (struct term){amount_of(loop->step), arena_copy(arena, &count, sizeof count)};
    return index;
}

static void execute_for(struct stretch *stretch, const struct stmt *stmt)
{
    execute(stretch, stmt->loop.init);
    evaluate(stretch, stmt->loop.condition);
    evaluate(stretch, stmt->loop.step);
    struct counted_loop loop = {0};
    const struct value *index =
        is_counted(stretch, stmt, &loop) ? index_value(stretch, &loop) : NULL;
    if (index)
        table_put(stretch->arena, &stretch->frame->bindings, loop.index, index);
    struct affine count = index ? affine_of(*index->number.terms[0].count) : (struct affine){0};
    stretch->trips = affine_multiply(stretch->arena, stretch->trips, count);
    stretch->most_trips = affine_multiply(stretch->arena, stretch->most_trips, count);
    if (stretch->trips.is_known)
        stretch->effects.trips = stretch->trips;
    stretch->effects.has_uncounted_loop |= !stretch->trips.is_known;
    execute(stretch, stmt->loop.body);
    if (index)
        table_put(stretch->arena, &stretch->frame->bindings, loop.index, NULL);
}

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
