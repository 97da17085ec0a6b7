#include "codegen/host/guards.h"

#include "analysis/host/escape.h"
#include "codegen/host/entries.h"
#include "codegen/host/guard_calls.h"
#include "codegen/host/heading.h"
#include "codegen/host/library_calls.h"
#include "codegen/host/movement.h"
#include "codegen/host/quiet_loops.h"
#include "parser/constant.h"
#include "parser/walk.h"

struct placer {
    struct arena *arena;
    struct rewrite *rewrite;
    const struct host_program *program;
    struct movement *movement;
    struct twins *twins;
    const struct host_function *function;
    const struct stmt *stmt; /* The innermost. */
    bool device_is_empty;    /* Nothing can have been launched yet. */
    int temporaries;
    struct table visited; /* An initialiser may hold one expression several times. */
};

static void guard_value(struct placer *placer, const struct expr *expr);
static void guard_statement(struct placer *placer, const struct stmt *stmt);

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

static void guard_children(struct placer *placer, const struct expr *expr)
{
    walk_expr_children(&(struct visitor){visit_value, visit_statement, placer}, expr);
}

static bool launches(const struct placer *placer, const struct expr *expr)
{
    return expr_reach(placer->program, expr) & REACH_LAUNCH;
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

static bool contains(const struct expr *expr, enum expr_kind kind)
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
    if (contains(whole, EXPR_COMPOUND_LITERAL) && !launches(placer, whole)) {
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

/* ---- Operands that must be evaluated before a guard */

static const char *new_temporary(struct placer *placer)
{
    return arena_format(placer->arena, "mc_value%d", ++placer->temporaries);
}

/* Puts the variable `name` in the operand's place, and returns its declaration. */
static const char *hold(struct placer *placer, const struct expr *operand, const char *name)
{
    /* __auto_type would refuse a bit-field, and miss a conversion. */
    const char *type = type_is_integer(operand->type)
                           ? type_spelling(placer->arena, type_basic(operand->type->kind), "")
                       : operand->type->kind == TYPE_POINTER &&
                               type_is_integer(expr_without_implicit_casts(operand)->type)
                           ? "void *"
                           : "__auto_type";
    return arena_format(placer->arena, "%s %s = %s;\n", type, name,
                        rewrite_take(placer->rewrite, operand->tokens, name));
}

static void put_in_front(struct placer *placer, const struct expr *expr, const char *declarations,
                         string_list calls)
{
    struct arena *arena = placer->arena;
    if (*declarations)
        rewrite_wrap(placer->rewrite, expr->tokens,
                     arena_format(arena, "({\n%s%s", declarations, join_calls(arena, calls, ";\n")),
                     ";\n})");
    else if (calls.count > 0)
        rewrite_wrap(placer->rewrite, expr->tokens,
                     arena_format(arena, "(%s", join_calls(arena, calls, ", ")), ")");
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
    bool is_held = value && launches(placer, value);
    put_in_front(placer, expr, is_held ? hold(placer, value, new_temporary(placer)) : "", calls);
}

/* ---- Calls */

/* Whether it has the same value whenever it is evaluated. Builtins may insist on a constant. */
static bool is_timeless(const struct expr *operand)
{
    long double number;
    int64_t integer;
    if (const_int(operand, &integer) || const_float(operand, &number))
        return true;
    while (operand->kind == EXPR_CAST && operand->cast.kind == CAST_CONVERT)
        operand = operand->cast.operand;
    if (operand->kind != EXPR_CAST && operand->kind != EXPR_ADDRESS)
        return false;
    const struct expr *place =
        operand->kind == EXPR_CAST ? operand->cast.operand : operand->operand;
    return place->kind == EXPR_NAME || place->kind == EXPR_STRING;
}

/* Whether a guard in front of the call can work out its value. */
static bool is_plain(const struct expr *operand)
{
    return !expr_has_side_effects(operand) && !contains(operand, EXPR_DEREF) &&
           !contains(operand, EXPR_INDEX) && !contains(operand, EXPR_MEMBER) &&
           !contains(operand, EXPR_CONDITIONAL);
}

static unsigned operands_reach(const struct placer *placer, const struct expr *call)
{
    unsigned reach = expr_reach(placer->program, call->call.callee);
    VEC_EACH (argument, call->call.arguments)
        reach |= expr_reach(placer->program, *argument);
    return reach;
}

/* A variable for each argument that needs one, and then for a callee that does. */
static const char **name_operands(struct placer *placer, const struct expr *call, bool is_needed)
{
    int count = call->call.arguments.count;
    const char **names = NEW_ARRAY(placer->arena, const char *, count + 1);
    bool order_matters = expr_has_side_effects(call->call.callee);
    VEC_EACH (argument, call->call.arguments)
        order_matters |= expr_has_side_effects(*argument);
    for (int i = count; is_needed && i >= 0; i--) {
        const struct expr *operand = i < count ? call->call.arguments.items[i] : call->call.callee;
        /* The callee may keep a pointer to a literal, which would die with the variable. */
        bool has_literal = operand->type->kind == TYPE_POINTER &&
                           contains(operand, EXPR_COMPOUND_LITERAL) && !launches(placer, operand);
        bool can_wait = is_timeless(operand) || (!order_matters && is_plain(operand)) ||
                        (i == count && expr_called_function(call));
        if (!can_wait && !has_literal)
            names[i] = new_temporary(placer);
    }
    return names;
}

/* Last argument first, as gcc evaluates them. */
static const char *hold_operands(struct placer *placer, const struct expr *call, const char **names)
{
    int count = call->call.arguments.count;
    struct text declarations = {.arena = placer->arena};
    for (int i = count; i >= 0; i--) {
        const struct expr *operand = i < count ? call->call.arguments.items[i] : call->call.callee;
        if (names[i])
            text_print(&declarations, "%s", hold(placer, operand, names[i]));
    }
    return text_string(&declarations);
}

/* A call that is guarded by what the callee does. */
static void guard_by_effects(struct placer *placer, const struct expr *call)
{
    bool all_are_plain = true;
    VEC_EACH (argument, call->call.arguments)
        all_are_plain &= is_plain(*argument) || is_timeless(*argument);
    bool operands_launch = operands_reach(placer, call) & REACH_LAUNCH;
    bool touches_everything = callee_reach(placer->program, call) & REACH_ANYWHERE;
    bool fetches_kept =
        placer->program->includes_mc_h && find_callee(placer->program, call).kind == CALLEE_UNKNOWN;
    int temporaries = placer->temporaries;
    const char **names = name_operands(
        placer, call, operands_launch || (!all_are_plain && (!touches_everything || fetches_kept)));
    struct effects effects =
        call_effects(placer->program, placer->function->symbol, placer->stmt, call, names);
    string_list calls = guard_calls(placer->arena, &effects, placer->device_is_empty);
    if (fetches_kept)
        guard_kept_arguments(placer->program->unit, &calls, call, names);
    if (calls.count == 0) {
        placer->temporaries = temporaries;
        return;
    }
    put_in_front(placer, call, hold_operands(placer, call, names), calls);
    if (!placer->device_is_empty) {
        explain_call(placer->movement, call);
        explain_effects(placer->movement, call->loc, &effects);
    }
}

/* The callee is told that it may leave data on the device. No other call may come between. */
static void call_as_known(struct placer *placer, const struct expr *call, struct callee callee)
{
    bool operands_call = operands_reach(placer, call) & (REACH_LAUNCH | REACH_UNKNOWN);
    string_list calls = {0};
    if (callee.symbol->is_called_undeclared) /* Its name may only stand before a parenthesis. */
        VEC_PUSH(placer->arena, calls, "MC_CALLER_IS_KNOWN = 1");
    else
        rewrite_replace(placer->rewrite, call->call.callee->tokens,
                        arena_format(placer->arena, "%s(%s)",
                                     callee.function ? "MC_CALL_HERE" : "MC_CALL",
                                     callee.symbol->name));
    put_in_front(placer, call,
                 hold_operands(placer, call, name_operands(placer, call, operands_call)), calls);
    explain_call(placer->movement, call);
}

/* The runtime looks for the callee's second entry. */
static void call_through_pointer(struct placer *placer, const struct expr *call)
{
    bool operands_call = operands_reach(placer, call) & (REACH_LAUNCH | REACH_UNKNOWN);
    const char *declarations =
        hold_operands(placer, call, name_operands(placer, call, operands_call));
    bool may_launch = callee_reach(placer->program, call) & REACH_LAUNCH;
    rewrite_wrap(placer->rewrite, call->call.callee->tokens,
                 may_launch ? "MC_CALL_THROUGH(" : "MC_CALL_QUIET(", ")");
    put_in_front(placer, call, declarations, (string_list){0});
    explain_call(placer->movement, call);
}

static void call_through_wrapper(struct placer *placer, const struct expr *call)
{
    rewrite_replace(
        placer->rewrite, call->call.callee->tokens,
        arena_format(placer->arena, "MC_WRAPPER_OF(%s)", expr_called_function(call)->name));
    explain_call(placer->movement, call);
}

static void guard_call(struct placer *placer, const struct expr *call)
{
    guard_children(placer, call);
    struct callee callee = find_callee(placer->program, call);
    if (callee.kind == CALLEE_EXTERNAL || (callee.function && asks_for_its_caller(callee.function)))
        call_as_known(placer, call, callee);
    else if (callee.kind == CALLEE_MPI)
        call_through_wrapper(placer, call);
    else if (callee.kind == CALLEE_POINTER)
        call_through_pointer(placer, call);
    else if (!callee.function || !callee.function->guards_itself)
        guard_by_effects(placer, call);
}

static void guard_value(struct placer *placer, const struct expr *expr)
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

/* ---- Statements */

static void guard_in_front(struct placer *placer, const struct stmt *stmt, struct effects effects)
{
    string_list calls = guard_calls(placer->arena, &effects, placer->device_is_empty);
    if (calls.count == 0)
        return;
    const char *quiet = (effects.reach & REACH_UNKNOWN) && !placer->device_is_empty
                            ? quiet_guards(placer->twins, placer->function, stmt)
                            : NULL;
    if (quiet)
        calls.items[0] = arena_format(placer->arena, "%s%s", quiet, calls.items[0]);
    bool needs_braces = stmt->parent->kind != STMT_BLOCK || stmt->parent->construct;
    rewrite_before_statement(placer->rewrite, stmt->tokens.first,
                             arena_format(placer->arena, "%s%s", needs_braces ? "{\n" : "",
                                          join_calls(placer->arena, calls, ";\n")));
    if (needs_braces)
        rewrite_after(placer->rewrite, stmt->tokens.last, "\n}");
    /* An OpenMP construct may be only the spare version of a region; codegen/openmp/ knows. */
    if (placer->device_is_empty || stmt->construct)
        return;
    if (effects.reach & REACH_UNKNOWN)
        explain_unknown_calls(placer->movement, stmt);
    explain_effects(placer->movement, stmt->loc, &effects);
}

/* One more cleanup, declared last so that it runs first. */
static void guard_cleanup(struct placer *placer, const struct stmt *declaration)
{
    bool is_in_block = declaration->parent->kind == STMT_BLOCK;
    const char *guard = arena_format(placer->arena, "MC_BEFORE_CLEANUP(%s)", new_temporary(placer));
    if (is_in_block)
        rewrite_after(placer->rewrite, declaration->tokens.last,
                      arena_format(placer->arena, " char %s;", guard));
    else /* The head of a `for` has room for only one declaration. */
        rewrite_before(placer->rewrite, declaration->tokens.last,
                       arena_format(placer->arena, ", %s", guard));
}

static void guard_statement(struct placer *placer, const struct stmt *stmt)
{
    const struct host_program *program = placer->program;
    const struct symbol *function = placer->function->symbol;
    const struct stmt *outer = placer->stmt;
    placer->stmt = placer->movement->stmt = stmt;
    bool is_once = is_guarded_once(program, placer->function, stmt);
    const char *copy = is_once && placer->device_is_empty
                           ? NULL
                           : unguarded_copy(placer->twins, placer->function, stmt);
    if (is_parallel_loop(stmt)) {
        guard_in_front(placer, stmt, header_effects(program, function, stmt));
        placer->device_is_empty = false;
    } else if (is_once && !copy) {
        guard_in_front(placer, stmt, loop_effects(program, function, stmt));
    } else if (stmt->kind == STMT_ASM) {
        guard_in_front(placer, stmt, (struct effects){.everything = USE_WRITE});
    } else {
        if (placer->device_is_empty && stmt->kind != STMT_BLOCK)
            placer->device_is_empty = !(stmt_reach(program, stmt) & REACH_LAUNCH);
        walk_stmt_children(&(struct visitor){visit_value, visit_statement, placer}, stmt);
        if (copy)
            rewrite_before(placer->rewrite, stmt->tokens.first, copy);
        if (declares_cleanup(stmt))
            guard_cleanup(placer, stmt);
    }
    placer->stmt = placer->movement->stmt = outer;
}

/* Whether the text of `main` up to its first launch runs before any launch. */
static bool starts_with_empty_device(const struct host_function *function)
{
    VEC_EACH (jump, function->jumps)
        if (jump->from < 0 || jump->from > jump->to)
            return false;
    return is_main_function(function->symbol) && !function->is_called;
}

static void guard_body(struct rewrite *rewrite, void *context)
{
    struct placer *placer = context;
    keep_function_name(rewrite, placer->program->unit, placer->function->symbol);
    guard_statement(placer, placer->function->symbol->body);
}

static void guard_function(struct placer *placer)
{
    const struct host_function *function = placer->function;
    const struct stmt *body = function->symbol->body;
    const bool is_copied = wants_guarded_body(placer->program, function) &&
                           can_copy_body(placer->rewrite, placer->program->unit, function->symbol);
    write_entries(placer->rewrite, placer->program, function,
                  is_copied ? rewrite_copy(placer->rewrite, body->tokens, guard_body, placer)
                            : NULL);
    if (asks_for_its_caller(function))
        explain_return(placer->movement, function->symbol);
    if (function->guards_itself)
        guard_statement(placer, body);
}

static bool may_run(const struct host_function *function)
{
    return function->is_called || function->has_unknown_callers;
}

void place_guards(struct rewrite *rewrite, const struct host_program *program,
                  struct text *explanation)
{
    VEC_EACH (symbol, program->unit->functions)
        if (may_run(host_function(program, *symbol)))
            edit_library_calls(rewrite, program, (*symbol)->body);
    struct movement movement = {.program = program, .out = explanation};
    struct twins twins = {
        .program = program, .rewrite = rewrite, .unguarded = rewrite_snapshot(rewrite)};
    VEC_EACH (symbol, program->unit->functions) {
        const struct host_function *function = host_function(program, *symbol);
        if (may_run(function))
            guard_function(&(struct placer){
                .arena = program->unit->arena,
                .rewrite = rewrite,
                .program = program,
                .movement = &movement,
                .twins = &twins,
                .function = function,
                .device_is_empty = starts_with_empty_device(function),
            });
    }
    write_twins(&twins);
}
