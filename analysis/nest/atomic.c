/* Rather than match each of OpenMP's forms, this runs the statement on symbols: it keeps the
 * target's current value as a tree over `old`, and makes an input of each largest expression that
 * does not mention the target. A statement fits if it stores to the target at most once. */
#include "analysis/nest/atomic.h"

#include "analysis/nest/syntax.h"
#include "parser/walk.h"

struct reader {
    struct arena *arena;
    struct atomic *atomic;
    struct expr *current;   /* The target's value at this point. */
    struct expr *condition; /* Under which this point is reached, or null. */
    bool failed;
};

static struct expr *make(struct reader *reader, struct expr model)
{
    model.type = type_unqualified(reader->arena, model.type);
    model.loc = reader->atomic->target->loc;
    return arena_copy(reader->arena, &model, sizeof model);
}

static struct expr *name_of(struct reader *reader, struct symbol *symbol)
{
    return make(reader, (struct expr){.kind = EXPR_NAME, .type = symbol->type, .symbol = symbol});
}

static struct expr *integer(struct reader *reader, int value)
{
    return make(reader, (struct expr){
                            .kind = EXPR_INTEGER, .type = type_basic(TYPE_INT), .integer = value});
}

static struct expr *converted(struct reader *reader, struct expr *value, const struct type *type)
{
    if (type_same_unqualified(value->type, type))
        return value;
    return make(reader, (struct expr){
                            .kind = EXPR_CAST, .type = type, .cast = {CAST_CONVERT, true, value}});
}

static struct expr *binary(struct reader *reader, const struct type *type, enum op op,
                           struct expr *left, struct expr *right)
{
    return make(reader,
                (struct expr){.kind = EXPR_BINARY, .type = type, .binary = {op, left, right}});
}

static struct expr *choice(struct reader *reader, struct expr *condition, struct expr *then,
                           struct expr *otherwise)
{
    return make(reader, (struct expr){.kind = EXPR_CONDITIONAL,
                                      .type = then->type,
                                      .conditional = {condition, then, otherwise}});
}

static struct symbol *new_variable(struct reader *reader, const char *name, const struct type *type)
{
    struct symbol variable = {.kind = SYMBOL_VARIABLE,
                              .name = name,
                              .type = type_unqualified(reader->arena, type),
                              .loc = reader->atomic->target->loc};
    return arena_copy(reader->arena, &variable, sizeof variable);
}

static struct expr *input_for(struct reader *reader, struct expr *expr)
{
    struct atomic *atomic = reader->atomic;
    /* What an earlier part of the statement captured: { r = x == e; if (r) x = d; } */
    VEC_EACH (capture, atomic->captures) {
        if (!capture->condition && same_expr(capture->target, expr))
            return converted(reader, capture->value, expr->type);
        reader->failed |= contains_expr(expr, capture->target);
    }
    VEC_EACH (input, atomic->inputs)
        if (same_expr(input->expr, expr) && type_same_unqualified(input->expr->type, expr->type))
            return name_of(reader, input->variable);
    const char *name = arena_format(reader->arena, "mc_operand%d", atomic->inputs.count);
    struct atomic_input input = {new_variable(reader, name, expr->type), expr};
    VEC_PUSH(reader->arena, atomic->inputs, input);
    return name_of(reader, input.variable);
}

static bool depends_on_target(const struct reader *reader, const struct expr *expr)
{
    VEC_EACH (capture, reader->atomic->captures)
        if (contains_expr(expr, capture->target))
            return true;
    return contains_expr(expr, reader->atomic->target);
}

static struct expr *store(struct reader *reader, struct expr *value)
{
    struct atomic *atomic = reader->atomic;
    reader->failed |= atomic->value != NULL;
    value = converted(reader, value, atomic->target->type);
    atomic->value =
        reader->condition ? choice(reader, reader->condition, value, reader->current) : value;
    reader->current = atomic->value;
    return value;
}

static struct expr *evaluate(struct reader *reader, struct expr *expr);

static struct expr *evaluate_assignment(struct reader *reader, const struct expr *expr)
{
    struct expr *value = evaluate(reader, expr->assign.value);
    if (!same_expr(expr->assign.target, reader->atomic->target)) {
        reader->failed |= expr->assign.op != OP_NONE ||
                          !depends_on_target(reader, expr->assign.value) ||
                          contains_expr(expr->assign.target, reader->atomic->target);
        VEC_PUSH(reader->arena, reader->atomic->captures,
                 (struct atomic_capture){expr->assign.target, value, reader->condition});
        return value;
    }
    if (expr->assign.op == OP_NONE)
        return store(reader, value);
    const struct type *type = expr->assign.computation;
    return store(reader, binary(reader, type, expr->assign.op,
                                converted(reader, reader->current, type), value));
}

static struct expr *evaluate_increment(struct reader *reader, const struct expr *expr)
{
    reader->failed |= !same_expr(expr->increment.target, reader->atomic->target);
    struct expr *before = reader->current, *one = integer(reader, 1);
    const struct type *type = before->type->kind < TYPE_INT ? one->type : before->type;
    if (type->kind != TYPE_POINTER)
        one = converted(reader, one, type);
    struct expr *after = store(
        reader, binary(reader, type, expr->increment.op, converted(reader, before, type), one));
    return expr->increment.is_postfix ? before : after;
}

static struct expr *evaluate(struct reader *reader, struct expr *expr)
{
    if (expr->kind == EXPR_CAST && expr->cast.kind == CAST_CONVERT &&
        depends_on_target(reader, expr))
        return converted(reader, evaluate(reader, expr->cast.operand), expr->type);
    if (same_expr(expr, reader->atomic->target))
        return reader->current;
    if (!depends_on_target(reader, expr))
        return input_for(reader, expr);
    struct expr *copy = make(reader, *expr);
    switch (expr->kind) {
    case EXPR_ASSIGN:
        return evaluate_assignment(reader, expr);
    case EXPR_INCREMENT:
        return evaluate_increment(reader, expr);
    case EXPR_BINARY:
        copy->binary.left = evaluate(reader, expr->binary.left);
        copy->binary.right = evaluate(reader, expr->binary.right);
        return copy;
    case EXPR_CONDITIONAL:
        if (!expr->conditional.then || expr_has_side_effects(expr->conditional.then) !=
                                           expr_has_side_effects(expr->conditional.condition))
            break;
        copy->conditional.condition = evaluate(reader, expr->conditional.condition);
        copy->conditional.then = evaluate(reader, expr->conditional.then);
        copy->conditional.otherwise = evaluate(reader, expr->conditional.otherwise);
        return copy;
    case EXPR_CALL:
        if (!is_one_of(library_callee(expr), "fmin fminf fminl fmax fmaxf fmaxl"))
            break;
        copy->call.arguments = (expr_list){0};
        VEC_EACH (argument, expr->call.arguments)
            VEC_PUSH(reader->arena, copy->call.arguments, evaluate(reader, *argument));
        return copy;
    default:
        break;
    }
    reader->failed |= contains_expr(expr, reader->atomic->target);
    return input_for(reader, expr);
}

static void run(struct reader *reader, const struct stmt *stmt)
{
    if (stmt->kind == STMT_EXPR) {
        const struct expr *expr = without_conversions(stmt->expr);
        reader->failed |= (expr->kind != EXPR_ASSIGN && expr->kind != EXPR_INCREMENT) ||
                          !contains_expr(expr, reader->atomic->target);
        evaluate(reader, (struct expr *)expr);
    } else if (stmt->kind == STMT_BLOCK) {
        VEC_EACH (item, stmt->block)
            run(reader, *item);
    } else if (stmt->kind == STMT_IF && !reader->condition) {
        reader->failed |= !depends_on_target(reader, stmt->branch.condition);
        struct expr *test = evaluate(reader, stmt->branch.condition), *before = reader->current;
        reader->condition = test;
        run(reader, stmt->branch.then);
        if (stmt->branch.otherwise) {
            struct expr *after = reader->current;
            reader->current = before;
            reader->condition = choice(reader, test, integer(reader, 0), integer(reader, 1));
            run(reader, stmt->branch.otherwise);
            if (reader->current == before)
                reader->current = after;
        }
        reader->condition = NULL;
    } else {
        reader->failed |= stmt->kind != STMT_EMPTY;
    }
}

static bool fits(struct arena *arena, const struct directive *directive, struct expr *target,
                 struct atomic *atomic)
{
    if (!expr_is_lvalue(target) || !type_is_scalar(target->type))
        return false;
    *atomic = (struct atomic){.target = target};
    struct reader reader = {.arena = arena, .atomic = atomic};
    atomic->old = new_variable(&reader, "mc_old", target->type);
    reader.current = name_of(&reader, atomic->old);
    run(&reader, directive->body);
    if (reader.failed)
        return false;
    if (directive->atomic == ATOMIC_READ)
        return !atomic->value && atomic->captures.count == 1;
    if (!atomic->value || directive->captures != (atomic->captures.count > 0))
        return false;
    bool reads = expr_names(atomic->value, atomic->old);
    return directive->atomic == ATOMIC_WRITE ? !reads : reads || directive->captures;
}

struct candidates {
    struct arena *arena;
    bool wants_source;
    expr_list list;
};

static bool collect_candidate(struct expr *expr, void *context)
{
    struct candidates *candidates = context;
    if (expr->kind == EXPR_INCREMENT)
        VEC_PUSH(candidates->arena, candidates->list, expr->increment.target);
    if (expr->kind == EXPR_ASSIGN)
        VEC_PUSH(candidates->arena, candidates->list,
                 candidates->wants_source ? without_conversions(expr->assign.value)
                                          : expr->assign.target);
    return true;
}

bool read_atomic(struct arena *arena, const struct directive *directive, struct atomic *atomic)
{
    struct candidates candidates = {arena, directive->atomic == ATOMIC_READ, {0}};
    walk_stmt(&(struct visitor){.expr = collect_candidate, .context = &candidates},
              directive->body);
    VEC_EACH (target, candidates.list)
        if (fits(arena, directive, *target, atomic))
            return true;
    return false;
}

static const char *expected_forms(const struct directive *directive)
{
    if (directive->atomic == ATOMIC_READ)
        return "'atomic read' takes 'v = x;'";
    if (directive->atomic == ATOMIC_WRITE)
        return "'atomic write' takes 'x = value;', where the value does not read x";
    if (directive->atomic == ATOMIC_COMPARE && directive->captures)
        return "'atomic compare capture' takes forms such as '{ v = x; if (x == e) x = d; }'";
    if (directive->atomic == ATOMIC_COMPARE)
        return "'atomic compare' takes 'if (x < e) x = e;', 'if (x == e) x = d;' or the same "
               "with '?:'";
    if (directive->captures)
        return "'atomic capture' takes 'v = x++;', 'v = x += e;' or '{ v = x; x += e; }'";
    return "'atomic' takes 'x++;', 'x += e;' or 'x = x + e;', with any operator; write 'atomic "
           "write' for a plain store, and 'atomic capture' to keep a value";
}

static bool check_atomic(struct stmt *stmt, void *context)
{
    struct unit *unit = context;
    struct atomic atomic;
    if (stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_ATOMIC &&
        !read_atomic(unit->arena, stmt->directive, &atomic)) {
        diag_error(unit->diag, stmt->directive->body->loc,
                   "this statement is not one atomic access to one scalar");
        diag_note(unit->diag, stmt->directive->loc, "%s", expected_forms(stmt->directive));
    }
    return true;
}

void check_atomics(struct unit *unit)
{
    VEC_EACH (function, unit->functions)
        walk_stmt(&(struct visitor){.stmt = check_atomic, .context = unit}, (*function)->body);
}
