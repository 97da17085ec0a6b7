/* Addresses are followed through pointer variables and parameters, whatever the order of
 * statements. One that is stored anywhere else has escaped. */
#include "analysis/host/escape.h"

#include "analysis/host/reach.h"
#include "parser/walk.h"

struct flows {
    struct host_program *program;
    struct table sources; /* A pointer variable to the symbol_list of what flows into it. */
    bool in_parallel_loop;
};

static void escape(struct flows *flows, const struct symbol *variable)
{
    struct host_program *program = flows->program;
    if (table_get(&program->escaping, variable))
        return;
    table_put(program->unit->arena, &program->escaping, variable, variable);
    const symbol_list *sources = table_get(&flows->sources, variable);
    if (sources)
        VEC_EACH (source, *sources)
            escape(flows, *source);
}

/* A null `sink` is somewhere that cannot be followed. */
static void flow_variable(struct flows *flows, struct symbol *source, const struct symbol *sink)
{
    struct arena *arena = flows->program->unit->arena;
    if (!sink || !type_is_scalar(sink->type) || sink->is_address_taken ||
        sink->linkage == LINKAGE_EXTERNAL || table_get(&flows->program->escaping, sink)) {
        escape(flows, source);
        return;
    }
    symbol_list *sources = table_get(&flows->sources, sink);
    if (!sources)
        table_put(arena, &flows->sources, sink, sources = NEW(arena, symbol_list));
    VEC_PUSH(arena, *sources, source);
}

static void flow_value(struct flows *flows, const struct expr *expr, const struct symbol *sink);

static void flow_address(struct flows *flows, const struct expr *lvalue, const struct symbol *sink)
{
    if (lvalue->kind == EXPR_NAME)
        flow_variable(flows, lvalue->symbol, sink);
    else if (lvalue->kind == EXPR_MEMBER)
        flow_address(flows, lvalue->member.base, sink);
    else if (lvalue->kind == EXPR_INDEX)
        flow_value(flows, lvalue->index.base, sink);
    else if (lvalue->kind == EXPR_DEREF)
        flow_value(flows, lvalue->operand, sink);
}

static bool can_hold_address(const struct type *type)
{
    return type->kind == TYPE_POINTER || (type_is_integer(type) && type_size(type) >= 8);
}

static void flow_value(struct flows *flows, const struct expr *expr, const struct symbol *sink)
{
    if (!expr || !can_hold_address(expr->type))
        return;
    switch (expr->kind) {
    case EXPR_NAME:
        flow_variable(flows, expr->symbol, sink);
        break;
    case EXPR_ADDRESS:
        flow_address(flows, expr->operand, sink);
        break;
    case EXPR_CAST:
        if (expr->cast.kind == CAST_ARRAY_DECAY)
            flow_address(flows, expr->cast.operand, sink);
        else
            flow_value(flows, expr->cast.operand, sink);
        break;
    case EXPR_BINARY:
    case EXPR_COMMA:
        flow_value(flows, expr->binary.left, sink);
        flow_value(flows, expr->binary.right, sink);
        break;
    case EXPR_CONDITIONAL:
        flow_value(flows, expr->conditional.then ?: expr->conditional.condition, sink);
        flow_value(flows, expr->conditional.otherwise, sink);
        break;
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        flow_value(flows, changed_lvalue(expr), sink);
        break;
    case EXPR_CALL: {
        const struct library_function *library = find_callee(flows->program, expr).library;
        if (library && library->returns_argument && expr->call.arguments.count > 0)
            flow_value(flows, expr->call.arguments.items[0], sink);
        break;
    }
    default:
        break;
    }
}

static void flow_arguments(struct flows *flows, const struct expr *call)
{
    struct callee callee = find_callee(flows->program, call);
    if (callee.kind == CALLEE_LIBRARY)
        return;
    for (int i = 0; i < call->call.arguments.count; i++) {
        bool is_named = callee.function && i < callee.symbol->parameters.count;
        flow_value(flows, call->call.arguments.items[i],
                   is_named ? callee.symbol->parameters.items[i] : NULL);
    }
}

static bool visit_expr(struct expr *expr, void *context)
{
    struct flows *flows = context;
    if (expr->kind == EXPR_NAME && flows->in_parallel_loop) {
        escape(flows, expr->symbol);
    } else if (expr->kind == EXPR_ASSIGN) {
        const struct expr *target = expr->assign.target;
        flow_value(flows, expr->assign.value, target->kind == EXPR_NAME ? target->symbol : NULL);
    } else if (expr->kind == EXPR_CALL) {
        flow_arguments(flows, expr);
    } else if (expr->kind == EXPR_COMPOUND_LITERAL) {
        VEC_EACH (item, expr->literal.initializer->items)
            flow_value(flows, item->value, NULL);
    } else if (expr->kind == EXPR_STATEMENT && expr->block->block.count > 0) {
        const struct stmt *last = VEC_LAST(expr->block->block);
        flow_value(flows, last->kind == STMT_EXPR ? last->expr : NULL, NULL);
    }
    return true;
}

static void flow_initializer(struct flows *flows, const struct symbol *variable)
{
    if (variable->initializer)
        VEC_EACH (item, variable->initializer->items)
            flow_value(flows, item->value, variable);
}

static bool visit_stmt(struct stmt *stmt, void *context)
{
    struct flows *flows = context;
    if (stmt->kind == STMT_RETURN) {
        flow_value(flows, stmt->expr, NULL);
    } else if (stmt->kind == STMT_DECLARATION) {
        VEC_EACH (symbol, stmt->declared)
            flow_initializer(flows, *symbol);
    } else if (is_parallel_loop(stmt) && !flows->in_parallel_loop) {
        flows->in_parallel_loop = true;
        walk_stmt_children(&(struct visitor){visit_expr, visit_stmt, flows}, stmt);
        flows->in_parallel_loop = false;
        return false;
    }
    return true;
}

void find_escapes(struct host_program *program)
{
    struct flows flows = {.program = program};
    const struct visitor visitor = {visit_expr, visit_stmt, &flows};
    VEC_EACH (global, program->unit->globals) {
        flow_initializer(&flows, *global);
        if ((*global)->initializer)
            walk_initializer(&visitor, (*global)->initializer);
    }
    VEC_EACH (function, program->unit->functions) {
        flows.in_parallel_loop = host_function(program, *function)->runs_in_parallel_loop;
        walk_function(&visitor, host_function(program, *function));
    }
}

/* Whether a launch may happen, on any thread, while a local of this function lives. */
static bool outlives_launch(const struct host_program *program, const struct symbol *local)
{
    const struct host_function *function = host_function(program, local->owner);
    unsigned reach = function ? function->reach : 0;
    bool is_in_header = !program->unit->tokens.items[local->token].in_main_file;
    return (reach & REACH_LAUNCH) || ((reach & REACH_UNKNOWN) && !is_in_header);
}

enum residence variable_residence(const struct host_program *program, const struct symbol *variable)
{
    if (variable->kind != SYMBOL_VARIABLE || variable->storage == STORAGE_THREAD ||
        variable->is_register || variable->in_system_header)
        return RESIDENCE_NONE;
    bool escapes = variable->linkage == LINKAGE_EXTERNAL || table_get(&program->escaping, variable);
    if (variable->storage == STORAGE_AUTOMATIC && !(escapes && outlives_launch(program, variable)))
        return RESIDENCE_NONE;
    if (escapes && (variable->type->kind == TYPE_ARRAY || type_is_record(variable->type)))
        return RESIDENCE_RESIDENT;
    /* A hoisted guard can load from any global that the runtime knows. */
    bool is_wanted = escapes || variable->linkage != LINKAGE_NONE;
    return variable->is_address_taken && is_wanted ? RESIDENCE_TRANSIENT : RESIDENCE_NONE;
}

bool variable_needs_guard(const struct host_program *program, const struct symbol *variable)
{
    return variable_residence(program, variable) == RESIDENCE_RESIDENT &&
           !(type_innermost_element(variable->type)->qualifiers & QUALIFIER_CONST);
}

bool points_into_library(const struct host_program *program, const struct expr *pointer)
{
    while (pointer->kind == EXPR_DEREF)
        pointer = pointer->operand;
    return pointer->kind == EXPR_CALL && pointer->call.arguments.count == 0 &&
           find_callee(program, pointer).library;
}

static bool target_needs_guard(const struct host_program *program, const struct expr *pointer)
{
    if (pointer->kind == EXPR_CAST && pointer->cast.kind == CAST_ARRAY_DECAY)
        return lvalue_needs_guard(program, pointer->cast.operand);
    if (pointer->kind == EXPR_ADDRESS)
        return lvalue_needs_guard(program, pointer->operand);
    return !points_into_library(program, pointer);
}

bool lvalue_needs_guard(const struct host_program *program, const struct expr *lvalue)
{
    while (expr_enclosing_object(lvalue))
        lvalue = expr_enclosing_object(lvalue);
    switch (lvalue->kind) {
    case EXPR_NAME:
        return variable_needs_guard(program, lvalue->symbol);
    case EXPR_INDEX:
        return target_needs_guard(program, lvalue->index.base);
    case EXPR_DEREF:
        return target_needs_guard(program, lvalue->operand);
    default:
        return false;
    }
}
