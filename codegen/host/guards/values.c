/* Guards for what an expression reads and writes, each at its own access. */
#include "codegen/host/guards/placer.h"

#include "analysis/host/escape.h"
#include "codegen/host/guards/guard_calls.h"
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

bool may_launch_in(const struct placer *placer, const struct expr *expr)
{
    return expr_reach(placer->program, expr) & REACH_LAUNCH;
}

void guard_parts(struct placer *placer, const struct stmt *stmt)
{
    walk_stmt_children(&(struct visitor){visit_value, visit_statement, placer}, stmt);
}

/* ---- Accesses */

struct kind_search {
    enum expr_kind kind;
    bool found;
};

static bool find_kind(struct expr *expr, void *context)
{
    struct kind_search *search = context;
    search->found |= expr->kind == search->kind;
    return !search->found;
}

bool holds_kind(const struct expr *expr, enum expr_kind kind)
{
    struct kind_search search = {.kind = kind};
    walk_expr(&(struct visitor){.expr = find_kind, .context = &search}, expr);
    return search.found;
}

/* The lvalue that this one is a part of, with no pointer between; or null. */
static const struct expr *enclosing_lvalue(const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER)
        return lvalue->member.base;
    if (lvalue->kind == EXPR_UNARY)
        return lvalue->unary.operand;
    if (lvalue->kind == EXPR_INDEX && lvalue->index.base->type->kind == TYPE_VECTOR)
        return lvalue->index.base;
    return NULL;
}

/* Guards what is evaluated in order to find an lvalue. */
static void guard_place(struct placer *placer, const struct expr *lvalue)
{
    const struct expr *enclosing = enclosing_lvalue(lvalue);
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
    for (const struct expr *part = lvalue, *outer; (outer = enclosing_lvalue(part)); part = outer) {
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
    if (holds_kind(whole, EXPR_COMPOUND_LITERAL) && !may_launch_in(placer, whole)) {
        /* The literal would die with the macro's block. */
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
    } else if (expr_is_lvalue(expr)) {
        guard_place(placer, expr);
        if (expr->type->kind != TYPE_ARRAY && expr->type->kind != TYPE_VOID)
            guard_access(placer, expr, USE_READ);
    } else {
        guard_children(placer, expr);
    }
}
