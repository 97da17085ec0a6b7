/* Guards for what an expression reads and writes, each at its own access. */
#include "codegen/host/guards/placer.h"

#include "analysis/host/escape.h"
#include "codegen/host/guards/hoisted.h"
#include "codegen/host/guards/offsets.h"
#include "parser/walk.h"

static bool visit_value(struct expr *expr, void *context)
{
    struct placer *placer = context;
    if (!table_get(&placer->visited, expr)) {
        table_put(placer->arena, &placer->visited, expr, expr);
        guard_value(placer, expr);
    }
    return false;
}

static bool visit_statement(struct stmt *stmt, void *context)
{
    guard_statement(context, stmt);
    return false;
}

void guard_children(struct placer *placer, const struct expr *expr)
{
    walk_expr_children(&(struct visitor){visit_value, visit_statement, placer}, expr);
}

static bool may_launch_in(const struct placer *placer, const struct expr *expr)
{
    return expr_reach(placer->program, expr) & REACH_LAUNCH;
}

static bool is_compound_literal(const struct expr *expr)
{
    return expr->kind == EXPR_COMPOUND_LITERAL;
}

bool must_keep_literal(const struct placer *placer, const struct expr *expr)
{
    return expr_holds(expr, is_compound_literal) && !may_launch_in(placer, expr);
}

void guard_parts(struct placer *placer, const struct stmt *stmt)
{
    walk_stmt_children(&(struct visitor){visit_value, visit_statement, placer}, stmt);
}

/* ---- Accesses */

/* Guards what is evaluated in order to find an lvalue. */
static void guard_place(struct placer *placer, const struct expr *lvalue)
{
    const struct expr *enclosing = expr_enclosing_object(lvalue);
    if (enclosing) {
        guard_place(placer, enclosing);
        if (lvalue->kind == EXPR_INDEX)
            guard_value(placer, lvalue->index.index);
    } else if (expr_is_lvalue(lvalue) || lvalue->type->kind == TYPE_FUNCTION) {
        guard_children(placer, lvalue);
    } else {
        guard_value(placer, lvalue);
    }
}

/* The smallest lvalue around this one that is written out and has an ordinary address. */
static const struct expr *addressable_whole(const struct expr *lvalue)
{
    const struct expr *whole = lvalue;
    for (const struct expr *part = lvalue, *outer; (outer = expr_enclosing_object(part));
         part = outer) {
        const struct member *member = part->kind == EXPR_MEMBER ? part->member.member : NULL;
        if (!member || member->is_bit_field || member->is_packed ||
            (!member->name && part == whole))
            whole = outer;
    }
    return whole;
}

/* Whether the access lies in a short loop, or in a short function that a loop may call. A guard
 * that is quick to run is slow to compile, and in longer code its call is lost among the rest. */
static bool is_in_tight_code(const struct placer *placer)
{
    enum { TIGHT_LOOP_TOKENS = 150, TIGHT_FUNCTION_TOKENS = 60 };
    const struct stmt *stmt = placer->stmt;
    while (stmt->parent && !stmt_is_loop(stmt))
        stmt = stmt->parent;
    int length = stmt->tokens.last - stmt->tokens.first;
    if (stmt->parent)
        return length <= TIGHT_LOOP_TOKENS;
    bool is_sure_to_launch =
        (placer->function->reach & (REACH_LAUNCH | REACH_UNKNOWN)) == REACH_LAUNCH;
    return length <= TIGHT_FUNCTION_TOKENS && !is_sure_to_launch;
}

static void guard_access(struct placer *placer, const struct expr *lvalue, enum use use)
{
    if (placer->device_is_empty || !lvalue_needs_guard(placer->program, lvalue))
        return;
    const struct expr *whole = addressable_whole(lvalue);
    const char *before =
        arena_format(placer->arena, "%s%s(", use == USE_READ ? "MC_LOAD" : "MC_STORE",
                     is_in_tight_code(placer) ? "_OFTEN" : "");
    const char *after = ")";
    if (must_keep_literal(placer, whole)) {
        before = use == USE_READ ? "(*(mc_read_all(), &" : "(*(mc_write_all(), &";
        after = "))";
    }
    bool is_arrow =
        whole->kind == EXPR_DEREF && whole->tokens.first == whole->operand->tokens.first;
    if (is_arrow) {
        before = arena_format(placer->arena, "(&%s*(", before);
        after = arena_format(placer->arena, ")%s)", after);
    }
    rewrite_wrap(placer->rewrite, whole->tokens, before, after);
    explain_access(placer->movement, lvalue, use);
}

/* An assignment or an increment. */
static void guard_change(struct placer *placer, const struct expr *expr)
{
    const struct expr *target = changed_lvalue(expr);
    const struct expr *value = expr->kind == EXPR_ASSIGN ? expr->assign.value : NULL;
    guard_value(placer, value);
    guard_place(placer, target);
    if (placer->device_is_empty)
        return;
    string_list calls = {0};
    struct effects release = {.reach = store_reach(target)};
    if (release.reach) {
        release.everything = release.reach & REACH_THREADS ? USE_WRITE : USE_NONE;
        calls = guard_calls(placer->arena, &release, false);
        explain_effects(placer->movement, expr->loc, &release);
    } else if (!lvalue_needs_guard(placer->program, target)) {
        return;
    }
    guard_access(placer, target, USE_WRITE);
    bool is_held = value && may_launch_in(placer, value);
    put_in_front(placer, expr, is_held ? hold_operand(placer, value, new_temporary(placer)) : "",
                 calls);
}

void guard_value(struct placer *placer, const struct expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_ADDRESS) {
        guard_place(placer, expr->operand);
    } else if (expr->kind == EXPR_CAST && expr->cast.kind != CAST_CONVERT) {
        guard_place(placer, expr->cast.operand);
    } else if (changed_lvalue(expr)) {
        guard_change(placer, expr);
    } else if (expr->kind == EXPR_CALL) {
        guard_call(placer, expr);
    } else if (expr->kind == EXPR_VA_ARG) {
        guard_value(placer, expr->operand);
        for (const struct type *type = expr->type; type; type = type->base)
            if (type->length_expr && type->length_expr->tokens.first > expr->tokens.first)
                visit_value(type->length_expr, placer);
    } else if (expr_is_lvalue(expr)) {
        guard_place(placer, expr);
        if (expr->type->kind != TYPE_ARRAY && expr->type->kind != TYPE_VOID)
            guard_access(placer, expr, USE_READ);
    } else {
        guard_children(placer, expr);
    }
    test_offset(placer->rewrite, placer->program, expr);
}
