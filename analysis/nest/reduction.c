#include "analysis/nest/reduction.h"

#include "analysis/nest/syntax.h"
#include "analysis/nest/update.h"
#include "support/integer.h"

#include <float.h>

static const char *usual_update(struct arena *arena, enum reduction_op op, const char *name)
{
    if (op == REDUCE_MIN || op == REDUCE_MAX)
        return arena_format(arena, "if (x %c %s) %s = x;", op == REDUCE_MIN ? '<' : '>', name,
                            name);
    if (op == REDUCE_AND || op == REDUCE_OR)
        return arena_format(arena, "%s = %s %s x;", name, name, reduction_spelling(op));
    return arena_format(arena, "%s %s= x;", name, reduction_spelling(op));
}

/* Whether a sum or product is worked out in floating point, and so cut to an integer each time. */
static bool rounds(const struct event *write)
{
    const struct expr *store = store_of(write);
    if (store->kind != EXPR_ASSIGN || !type_is_integer(write->expr->type) ||
        write->expr->type->kind == TYPE_BOOL)
        return false;
    const struct expr *value = store->assign.value;
    if (store->assign.op == OP_NONE)
        return !type_is_integer(without_conversions(value)->type);
    /* A double holds a sum of whole numbers exactly. */
    return !type_is_integer(value->type) &&
           !(value->kind == EXPR_CALL &&
             is_one_of(library_callee(value), "floor ceil round trunc rint nearbyint"));
}

static void check_rounding(struct checker *checker, const struct nest_variable *variable,
                           event_list events)
{
    if (variable->op != REDUCE_ADD && variable->op != REDUCE_MUL)
        return;
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_WRITE && rounds(*event))
            run_serially(
                checker, (*event)->expr->loc,
                arena_format(checker->arena,
                             "an integer reduction, '%s', that rounds at each update (cast "
                             "the operand to an integer)",
                             variable->symbol->name));
}

/* How many bits hold its values from zero up. */
static int value_bits(const struct type *integer)
{
    return integer->kind == TYPE_BOOL ? 1 : 8 * (int)type_size(integer) - type_is_signed(integer);
}

/* Whether the conversion loses what joining partial results would need: a fraction, or high bits.
 * An integer scalar's minimum or maximum needs neither, if it keeps to narrow_range. */
static bool is_lossy(const struct nest_variable *variable, const struct type *converted)
{
    const struct type *own = variable->element;
    if (!type_is_integer(converted) || variable->is_logical)
        return false;
    if (!type_is_integer(own))
        return true;
    if (variable->op != REDUCE_MIN && variable->op != REDUCE_MAX)
        return type_size(converted) < type_size(own) ||
               (converted->kind == TYPE_BOOL && own->kind != TYPE_BOOL);
    bool holds_all = value_bits(converted) >= value_bits(own) &&
                     type_is_signed(converted) >= type_is_signed(own);
    return !holds_all && (!type_is_integer(variable->symbol->type) || type_size(own) > 8);
}

/* Finds the values of an integer that all these conversions keep. */
static void narrow_range(struct nest_variable *variable, type_list conversions)
{
    const struct type *own = variable->element;
    int bits = value_bits(own);
    bool is_signed = type_is_signed(own);
    VEC_EACH (type, conversions)
        if (type_is_integer(*type)) {
            bits = (int)min_of(bits, value_bits(*type));
            is_signed &= type_is_signed(*type);
        }
    variable->is_narrowed = bits < value_bits(own) || is_signed != type_is_signed(own);
    if (!variable->is_narrowed)
        return;
    variable->greatest = INT64_MAX >> (63 - bits);
    variable->least = is_signed ? -variable->greatest - 1 : 0;
}

/* Gives a minimum its unset_mark, if it needs one: the number after the greatest that both types
 * hold. Returns false if none will do. The identity of a maximum is exact in any floating type. */
static bool find_unset_mark(struct nest_variable *variable, const struct update_match *match)
{
    const int bits = variable->is_narrowed ? __builtin_popcountll((uint64_t)variable->greatest)
                                           : value_bits(variable->element);
    const int digits = match->real->kind == TYPE_FLOAT    ? FLT_MANT_DIG
                       : match->real->kind == TYPE_DOUBLE ? DBL_MANT_DIG
                                                          : LDBL_MANT_DIG;
    if (bits <= digits)
        return true;
    if (match->has_other_updates || variable->is_narrowed ||
        !type_is_integer(variable->symbol->type) || bits > 64)
        return false;
    variable->unset_mark = (int64_t)((UINT64_MAX >> (64 - digits) << (bits - digits)) + 1);
    return true;
}

static void refuse_conversion(struct checker *checker, const struct nest_variable *variable,
                              const struct type *type, event_list events)
{
    run_serially(checker, first_event(events, EVENT_WRITE)->expr->loc,
                 arena_format(checker->arena,
                              "a reduction, '%s', whose updates convert it to '%s' (give "
                              "both one type)",
                              variable->symbol->name, type_spelling(checker->arena, type, "")));
}

/* A partial result starts from the operator's identity, which a conversion may not keep. */
static void check_conversions(struct checker *checker, struct nest_variable *variable,
                              const struct update_match *match, event_list events)
{
    VEC_EACH (type, match->conversions)
        if (is_lossy(variable, *type)) {
            refuse_conversion(checker, variable, *type, events);
            return;
        }
    if ((variable->op != REDUCE_MIN && variable->op != REDUCE_MAX) ||
        !type_is_integer(variable->element))
        return;
    narrow_range(variable, match->conversions);
    if (variable->op == REDUCE_MIN && match->real && !find_unset_mark(variable, match))
        refuse_conversion(checker, variable, match->real, events);
}

static void check_uses(struct checker *checker, struct nest_variable *variable,
                       const struct reduction_clause *clause, event_list events)
{
    const struct update_match match = match_updates(checker->arena, variable->op, events);
    const struct event *misuse = match.misuse;
    variable->is_logical =
        match.is_logical || variable->op == REDUCE_AND || variable->op == REDUCE_OR;
    if (!misuse) {
        check_rounding(checker, variable, events);
        check_conversions(checker, variable, &match, events);
        return;
    }
    const char *name = variable->symbol->name, *op = reduction_spelling(clause->op);
    if (misuse->kind == EVENT_WRITE)
        diag_error(checker->diag, misuse->expr->loc,
                   "this is not a plain '%s' update of the reduction variable '%s'", op, name);
    else
        diag_error(checker->diag, misuse->expr->loc,
                   "the reduction variable '%s' is used here other than to update it", name);
    bool is_section = !type_is_arithmetic(variable->symbol->type);
    diag_note(checker->diag, clause->item.loc,
              "inside the loop it holds only a partial result, so use it only as in '%s'",
              usual_update(checker->arena, variable->op,
                           is_section ? arena_format(checker->arena, "%s[k]", name) : name));
    if (variable->op == REDUCE_MIN || variable->op == REDUCE_MAX)
        diag_note(checker->diag, clause->item.loc,
                  "the 'if' may hold nothing else; to learn where the best value lies, look for it "
                  "in a second loop");
}

static const char *type_problem(const struct nest_variable *variable)
{
    enum reduction_op op = variable->op;
    if (!type_is_arithmetic(variable->element))
        return "it is not made of numbers";
    if ((op == REDUCE_BIT_AND || op == REDUCE_BIT_OR || op == REDUCE_BIT_XOR) &&
        !type_is_integer(variable->element))
        return "it is not made of integers";
    if ((op == REDUCE_MIN || op == REDUCE_MAX) && variable->element->kind == TYPE_COMPLEX)
        return "complex numbers have no order";
    return NULL;
}

void make_reduction(struct checker *checker, struct nest_variable *variable,
                    const struct reduction_clause *clause, event_list events)
{
    const struct type *type = variable->symbol->type;
    if (type->kind == TYPE_POINTER && clause->item.length)
        type = type->base;
    variable->role = ROLE_REDUCTION;
    variable->op = clause->op == REDUCE_SUB ? REDUCE_ADD : clause->op;
    variable->lower = clause->item.lower;
    variable->length = clause->item.length;
    variable->element = type_innermost_element(type);
    const char *problem = type_problem(variable);
    if (problem)
        diag_error(checker->diag, clause->item.loc, "cannot reduce '%s' with '%s': %s",
                   variable->symbol->name, reduction_spelling(clause->op), problem);
    else
        check_uses(checker, variable, clause, events);
}

bool find_reduction(struct checker *checker, struct nest_variable *variable, event_list events)
{
    static const enum reduction_op ops[] = {REDUCE_MIN, REDUCE_MAX, REDUCE_ADD, REDUCE_MUL};
    const struct type *type = variable->symbol->type;
    const bool may_reorder = type_is_integer(type) || !checker->nest->directive->keeps_rounding;
    for (int i = 0; i < COUNT_OF(ops) && type_is_arithmetic(type); i++)
        if ((may_reorder || ops[i] == REDUCE_MIN || ops[i] == REDUCE_MAX) &&
            !match_updates(checker->arena, ops[i], events).misuse) {
            make_reduction(checker, variable, &(struct reduction_clause){.op = ops[i]}, events);
            return true;
        }
    return false;
}
