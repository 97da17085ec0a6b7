/* Promotion: `c[i][j] += ...` in an inner loop becomes a local sum, loaded and stored once.
 *
 * Sound when every access to the array in those statements names one element and no other array
 * overlaps it. The load and the store are added only where the serial loop certainly touches that
 * element; no other iteration then writes it, so storing it unchanged harms nothing. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/transforms.h"

struct promotion {
    struct form *form;
    const struct access *first;
    const struct ir_expr *element; /* With locals seen through. */
    struct table places;           /* The set of those that the local is to stand for. */
    const struct access *other;    /* Or null: where in the list the promoted accesses end. */
    const struct ir_expr *local;
};

static bool is_promoted(const struct ir_expr *expr, void *context)
{
    const struct promotion *promotion = context;
    return table_get(&promotion->places, expr);
}

static bool always_evaluates(struct promotion *promotion, const struct ir_expr *expr)
{
    if (!expr)
        return false;
    const bool is_lazy = expr->kind == IR_SELECT ||
                         (expr->kind == IR_BINARY && (expr->op == IR_AND || expr->op == IR_OR));
    for (int at = 0; at < (is_lazy ? 1 : expr->operand_count); at++)
        if (always_evaluates(promotion, expr->operands[at]))
            return true;
    return is_promoted(expr, promotion);
}

/* The invariant condition under which the block certainly touches the element, or null. */
static const struct ir_expr *surely_touches(struct promotion *promotion, const ir_block *block)
{
    struct arena *arena = promotion->form->arena;
    for (int at = 0; at < block->count; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const ir_block alone = ir_slice(block, at, at + 1);
        if (always_evaluates(promotion, stmt->value) || always_evaluates(promotion, stmt->target))
            return ir_int(arena, &ir_bool, true);
        const struct ir_expr *runs =
            stmt->kind == IR_FOR
                ? ir_binary_int(arena, IR_GT, trip_count(promotion->form->accesses, stmt), 0)
                : ir_int(arena, &ir_bool, stmt->kind == IR_BLOCK);
        const struct ir_expr *inner = surely_touches(promotion, &stmt->body);
        if (inner && is_invariant(runs) && !ir_is_int(runs, false))
            return ir_binary(arena, IR_AND, runs, inner);
        if (ir_exits(&alone))
            break;
    }
    return NULL;
}

static bool declares_part_of(struct ir_stmt *stmt, void *element)
{
    return stmt->var && ir_mentions(element, stmt->var);
}

static const struct ir_expr *use_local(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    struct promotion *promotion = rewrite->context;
    return is_promoted(expr, promotion) ? promotion->local : NULL;
}

static bool holds_other_access(const struct promotion *promotion, const ir_block *span)
{
    VEC_EACH (access, promotion->form->accesses->list)
        if (promotion->other && access >= promotion->other &&
            access->array == promotion->first->array && block_holds(span, access))
            return true;
    return false;
}

/* Appends the load, the statements with the local in the element's place, and the store. */
static bool promote_over(struct promotion *promotion, const ir_block *span, ir_block *out)
{
    struct arena *arena = promotion->form->arena;
    const struct ir_stmt *head = span->items[0];
    const struct ir_expr *element = promotion->element, *touches = surely_touches(promotion, span);
    const struct ir_expr *runs = ir_int(arena, &ir_bool, true);
    if (holds_other_access(promotion, span) || ir_exits(span) || ir_has_stmt(span, IR_LABEL) ||
        !ir_has_stmt(span, IR_FOR))
        return false;
    if (!touches && span->count == 1 && head->kind == IR_FOR) {
        touches = surely_touches(promotion, &head->body);
        runs = ir_binary(arena, head->compare, head->value, head->limit);
    }
    if (!touches || ir_is_int(runs, false) || ir_any_expr(runs, is_promoted, promotion))
        return false;
    form_assume(promotion->form, touches);
    if (runs->kind != IR_INT)
        runs = ir_define(arena, out, "has_terms", runs);

    const struct ir_expr *zero = ir_cast(arena, element->type, ir_int(arena, &ir_i32, 0));
    const bool overwrites = promotion->first->writes && promotion->first->stmt == head;
    const char *name = arena_format(arena, "%s_element", promotion->first->array->var->name);
    promotion->local = overwrites
                           ? ir_declare(arena, out, name, element->type)
                           : ir_define(arena, out, name, ir_select(arena, runs, element, zero));
    struct ir_rewrite rewrite = {
        .arena = arena, .expr = use_local, .keeps_vars = true, .context = promotion};
    ir_rewrite_block(&rewrite, span, out);
    ir_assign(arena, runs->kind == IR_INT ? out : &ir_if(arena, out, runs)->body, element,
              promotion->local);
    return true;
}

/* Promotes over the fewest statements that hold all the accesses, or inside the one that does. */
static bool promote_in(struct promotion *promotion, const ir_block *block, ir_block *out)
{
    struct arena *arena = promotion->form->arena;
    int first = block->count, end = 0;
    for (int at = 0; at < block->count; at++) {
        const ir_block alone = ir_slice(block, at, at + 1);
        if (ir_any_expr_in(&alone, is_promoted, promotion)) {
            first = first < at ? first : at;
            end = at + 1;
        }
    }
    if (first >= end)
        return false;
    const ir_block span = ir_slice(block, first, end), after = ir_slice(block, end, block->count);
    *out = ir_slice(block, 0, first);
    if (ir_any_stmt(&span, declares_part_of, (void *)promotion->element) ||
        !promote_over(promotion, &span, out)) {
        struct ir_stmt outer = *span.items[0];
        if (span.count > 1 || outer.kind == IR_SWITCH ||
            ir_any_own_expr(&outer, is_promoted, promotion) ||
            ir_any_expr_in(&outer.otherwise, is_promoted, promotion) ||
            !promote_in(promotion, &span.items[0]->body, &outer.body))
            return false;
        ir_add(arena, out, outer);
    }
    ir_append(arena, out, &after);
    return true;
}

/* Finds the array's first accesses, up to the statement that names another element. */
static bool names_one_element(struct promotion *promotion, const struct ir_array *array)
{
    const struct form *form = promotion->form;
    const struct access *statement_start = NULL;
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array || promotion->other)
            continue;
        if (!promotion->first) {
            promotion->first = access;
            promotion->element = see_through(form->accesses, access->place);
        }
        if (!statement_start || statement_start->stmt != access->stmt)
            statement_start = access;
        if (!access->has_offset || access->is_atomic ||
            !ir_equal(see_through(form->accesses, access->place), promotion->element))
            promotion->other = statement_start;
    }
    bool is_own = false;
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array || (promotion->other && access >= promotion->other))
            continue;
        table_put(form->arena, &promotion->places, access->place, access);
        is_own |= access->writes && writes_own_element(form, access);
    }
    return is_own && ir_is_number(promotion->element->type) &&
           is_stable(form->accesses, ir_address(form->arena, promotion->element));
}

void promote_accumulators(struct form *form)
{
    for (int at = 0; at < form->loop->arrays.count; at++) {
        const struct ir_array *array = form->loop->arrays.items[at];
        struct promotion promotion = {.form = form};
        ir_block body;
        if (array_is_reduced(form->loop, array) || !names_one_element(&promotion, array) ||
            !promote_in(&promotion, form->grid.body, &body))
            continue;
        form_set_body(form, body);
        form_note(form, "promote",
                  "an element of '%s' stays in a register while the inner loop updates it",
                  array_name(array));
    }
}
