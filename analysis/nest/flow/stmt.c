/* Builds the flow of statements. Those that decide where control goes have files of their own. */
#include "analysis/nest/flow/builder.h"

#include "parser/walk.h"

static void trace_lengths(struct builder *builder, const struct type *type)
{
    for (; type && !type->alias; type = type->base)
        if (type->length_expr)
            trace_expr(builder, type->length_expr);
}

static void trace_declaration(struct builder *builder, const struct stmt *stmt)
{
    VEC_EACH (declared, stmt->declared) {
        const struct symbol *symbol = *declared;
        trace_lengths(builder, symbol->type);
        if (symbol->kind == SYMBOL_VARIABLE && symbol->storage == STORAGE_AUTOMATIC)
            bind_estimate(builder, symbol,
                          trace_initializer(builder, symbol->initializer, symbol->type),
                          stmt->parent);
    }
}

static bool trace_child(struct expr *expr, void *builder)
{
    trace_expr(builder, expr);
    return false;
}

static bool skip_child(struct stmt *stmt, void *builder)
{
    (void)stmt, (void)builder;
    return false;
}

/* The expressions of a statement, without the statements inside it. */
static void trace_own_exprs(struct builder *builder, const struct stmt *stmt)
{
    walk_stmt_children(&(struct visitor){trace_child, skip_child, builder}, stmt);
}

static void trace_directive(struct builder *builder, const struct stmt *stmt)
{
    const struct directive *directive = stmt->directive;
    struct atomic atomic;
    if (directive->kind == DIRECTIVE_ATOMIC && read_atomic(builder->arena, directive, &atomic))
        builder->context.atomic_target = atomic.target;
    else if (directive->kind == DIRECTIVE_ATOMIC)
        builder->flow->malformed_atomic = directive;
    bool starts_nest =
        directive->kind == DIRECTIVE_PARALLEL_FOR && !builder->nest && !builder->context.nest;
    if (starts_nest) {
        builder->context.nest = directive;
        trace_own_exprs(builder, stmt);
    }
    trace_stmt(builder, directive->body);
    if (starts_nest) {
        flow_to(builder, add_event(builder, EVENT_JOIN));
        VEC_PUSH(builder->arena, builder->flow->loop_exits, builder->at);
    }
}

static void trace_return(struct builder *builder, const struct stmt *stmt)
{
    if (stmt->expr) {
        struct estimate value = trace_expr(builder, stmt->expr);
        builder->frame->result = either(builder->arena, builder->frame->result, value);
    }
    trace_jump(builder, stmt);
}

void trace_stmt(struct builder *builder, const struct stmt *stmt)
{
    if (!stmt)
        return;
    struct context outer = builder->context;
    builder->context.stmt = stmt;
    switch (stmt->kind) {
    case STMT_EMPTY:
        break;
    case STMT_EXPR:
        trace_expr(builder, stmt->expr);
        break;
    case STMT_DECLARATION:
        trace_declaration(builder, stmt);
        break;
    case STMT_BLOCK:
        VEC_EACH (item, stmt->block)
            trace_stmt(builder, *item);
        break;
    case STMT_IF:
        trace_if(builder, stmt);
        break;
    case STMT_SWITCH:
        trace_switch(builder, stmt);
        break;
    case STMT_CASE:
        trace_case(builder, stmt);
        break;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR:
        trace_loop(builder, stmt);
        break;
    case STMT_LABEL:
        flow_to(builder, label_event(builder, stmt));
        trace_stmt(builder, stmt->label.body);
        break;
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
        trace_jump(builder, stmt);
        break;
    case STMT_RETURN:
        trace_return(builder, stmt);
        break;
    case STMT_COMPUTED_GOTO:
    case STMT_ASM:
        trace_own_exprs(builder, stmt);
        break;
    case STMT_DIRECTIVE:
        trace_directive(builder, stmt);
        break;
    }
    builder->context = outer;
}
