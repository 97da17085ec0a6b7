/* Guards for calls. A guard must follow the operands and precede the callee, so operands with
 * effects are first held in variables. */
#include "codegen/host/guards/placer.h"

#include "codegen/host/guards/entries.h"
#include "codegen/host/guards/hoisted.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* ---- Operands that must be evaluated before a guard */

const char *new_temporary(struct placer *placer)
{
    return arena_format(placer->arena, "mc_value%d", ++placer->temporaries);
}

const char *hold_operand(struct placer *placer, const struct expr *operand, const char *name)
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

void put_in_front(struct placer *placer, const struct expr *expr, const char *declarations,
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

/* ---- Calls */

/* Whether it has the same value whenever it is evaluated. Builtins may insist on a constant. */
static bool is_constant_operand(const struct expr *operand)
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

static bool loads_or_chooses(const struct expr *expr)
{
    return expr->kind == EXPR_DEREF || expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER ||
           expr->kind == EXPR_CONDITIONAL;
}

/* Whether a guard in front of the call can work out its value. */
static bool is_plain(const struct expr *operand)
{
    return !expr_has_side_effects(operand) && !expr_holds(operand, loads_or_chooses);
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
        /* The callee may be given a pointer to the literal. */
        bool has_literal =
            operand->type->kind == TYPE_POINTER && must_keep_literal(placer, operand);
        bool can_wait = is_constant_operand(operand) || (!order_matters && is_plain(operand)) ||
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
            text_print(&declarations, "%s", hold_operand(placer, operand, names[i]));
    }
    return text_string(&declarations);
}

/* A call that is guarded by what the callee does. */
static void guard_by_effects(struct placer *placer, const struct expr *call)
{
    bool all_are_plain = true;
    VEC_EACH (argument, call->call.arguments)
        all_are_plain &= is_plain(*argument) || is_constant_operand(*argument);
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

void guard_call(struct placer *placer, const struct expr *call)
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
