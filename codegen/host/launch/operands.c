/* The values and pointers of a launch, and expressions of them, as host C.
 *
 * The host works all this out before the loop, even where the loop itself would never have got as
 * far. So each load goes through mc_host_load, and no division traps. */
#include "analysis/nest.h"
#include "codegen/device/host_expr.h"
#include "codegen/host/launch/site.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"

#include <assert.h>
#include <string.h>

static const char *name_var(const struct ir_var *var, void *site)
{
    return host_var(site, var);
}

/* A bound on the bits of an integer's magnitude. */
static int magnitude_bits(const struct ir_expr *expr)
{
    const int most = expr->type->size < 8 ? 8 * (int)expr->type->size : 64;
    if (expr->kind == IR_INT)
        return 64 -
               __builtin_clzll(
                   (expr->integer < 0 ? -(uint64_t)expr->integer : (uint64_t)expr->integer) | 1);
    int bits = expr->operand_count && expr->kind != IR_CALL && !ir_is_place(expr) ? 0 : most;
    for (int at = 0; at < expr->operand_count && bits < most; at++) {
        const int own =
            expr->operands[at]->type->kind == IR_FLOAT ? most : magnitude_bits(expr->operands[at]);
        bits = expr->kind == IR_BINARY && expr->op == IR_MUL ? bits + own : own > bits ? own : bits;
    }
    if (expr->kind == IR_BINARY && (expr->op == IR_SHL || !expr->type->is_signed))
        return most;
    bits += expr->kind == IR_BINARY && (expr->op == IR_ADD || expr->op == IR_SUB);
    return bits < most ? bits : most;
}

static bool is_huge(const struct ir_expr *expr, void *context)
{
    (void)context;
    return expr->type->kind == IR_INTEGER &&
           (expr->kind == IR_INT || (expr->kind == IR_BINARY && expr->op == IR_MUL)) &&
           magnitude_bits(expr) > 62;
}

/* The bounds of a hashed subscript may pass a long. They are then of no use, but a C compiler takes
 * a signed overflow as proof that the user's variables are small. */
static const char *function_for(const struct ir_expr *expr)
{
    const bool may_overflow = ir_same_type(expr->type, &ir_i64) && ir_any_expr(expr, is_huge, NULL);
    switch (expr->op) {
    case IR_ADD:
        return may_overflow ? "mc_plus" : NULL;
    case IR_SUB:
        return may_overflow && expr->operands[0]->type->kind == IR_INTEGER ? "mc_minus" : NULL;
    case IR_MUL:
        return may_overflow ? "mc_times" : NULL;
    case IR_MIN:
        return "mc_min";
    case IR_MAX:
        return "mc_max";
    case IR_DIV:
        return "mc_quotient";
    case IR_MOD:
        return "mc_remainder";
    default:
        return NULL;
    }
}

/* An argument that is converted to long needs no cast. */
static const char *long_argument(struct site *site, const struct ir_expr *expr)
{
    bool widens = expr->kind == IR_CAST && expr->type->size == ir_i64.size &&
                  expr->operands[0]->type->kind == IR_INTEGER;
    return host_expr(site, widens ? expr->operands[0] : expr);
}

/* Puts in names, and calls of libmc: the printer takes one for a variable, and asks for its text.
 */
static const struct ir_expr *shorten(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    struct site *site = rewrite->context;
    struct arena *arena = site->arena;
    VEC_EACH (named, site->named)
        if (ir_equal(named->expr, expr))
            return ir_use(arena, named->var);
    if (expr->kind != IR_BINARY || expr->type->kind != IR_INTEGER || !function_for(expr))
        return NULL;
    const struct ir_expr *left = expr->operands[0], *right = expr->operands[1];
    bool divides = expr->op == IR_DIV || expr->op == IR_MOD;
    if (divides && right->kind == IR_INT && right->integer > 0)
        return NULL;
    if (ir_same_type(expr->type, &ir_u64)) {
        right = ir_rewrite_expr(rewrite, right);
        return ir_binary(arena, expr->op, ir_rewrite_expr(rewrite, left),
                         divides ? ir_binary_int(arena, IR_MAX, right, 1) : right);
    }
    const char *first = long_argument(site, left), *second = long_argument(site, right);
    struct ir_var *call = ir_new_var(arena, IR_VALUE, function_for(expr), &ir_i64);
    table_put(arena, &site->texts, call,
              arena_format(arena, "%s(%s, %s)", call->name, first, second));
    return ir_cast(arena, expr->type, ir_use(arena, call));
}

const char *host_expr(struct site *site, const struct ir_expr *expr)
{
    if (!expr)
        return NULL;
    if (expr->kind == IR_INT && expr->type->is_signed && expr->integer != INT64_MIN)
        return arena_format(site->arena, "%ld", (long)expr->integer);
    struct ir_rewrite rewrite = {.arena = site->arena, .expr = shorten, .context = site};
    return print_host_expr(site->arena, ir_rewrite_expr(&rewrite, expr), name_var, site);
}

/* ---- Variables */

static const char *new_name(struct site *site, const char *hint)
{
    const char *stem = arena_format(site->arena, "mc_the_%s", hint), *name = stem;
    for (int n = 2; table_get_text(&site->names, name, strlen(name)); n++)
        name = arena_format(site->arena, "%s_%d", stem, n);
    table_put_text(site->arena, &site->names, name, strlen(name), name);
    return name;
}

void name_expr(struct site *site, const char *hint, const struct ir_expr *expr)
{
    const char *text = host_expr(site, expr);
    if (!strchr(text, ' '))
        return;
    struct ir_var *var = ir_new_var(site->arena, IR_VALUE, new_name(site, hint), &ir_i64);
    text_line(&site->operands, "const long %s = %s;", var->name, text);
    table_put(site->arena, &site->texts, var, var->name);
    VEC_PUSH(site->arena, site->named, (struct named_expr){expr, var});
}

const char *name_longs(struct site *site, const char *hint, const char *initializer)
{
    const char *name = table_get_text(&site->longs, initializer, strlen(initializer));
    if (!name) {
        name = new_name(site, hint);
        text_line(&site->operands, "const long %s[] = %s;", name, initializer);
        table_put_text(site->arena, &site->longs, initializer, strlen(initializer), name);
    }
    return name;
}

/* Whether the text is a variable that gives the same value, of the IR's type, at every reading. */
static bool is_steady_variable(const struct site *site, const char *text)
{
    VEC_EACH (variable, site->compiled->nest->variables) {
        const struct type *type = variable->symbol->type;
        if (strcmp(variable->symbol->name, text) == 0)
            return !(type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC));
    }
    return strcmp(text, NEST_FIRST) == 0 || strcmp(text, NEST_STEP) == 0 ||
           strcmp(text, NEST_COUNT) == 0;
}

static const char *declare(struct site *site, const struct ir_var *var, const char *text,
                           const struct ir_expr *place)
{
    if (text && is_steady_variable(site, text))
        return text;
    if (text && text[0] == '&' && is_steady_variable(site, text + 1))
        return arena_format(site->arena, "(%s)", text);
    bool loads = !text && ir_is_place(place) && place->kind != IR_VAR;
    if (!text)
        text = host_expr(site, loads ? ir_address(site->arena, place) : place);
    const char *name = new_name(site, var->name);
    const char *type =
        var->type->kind == IR_POINTER
            ? "const volatile void *"
            : arena_format(site->arena, "%s ", print_host_type(site->arena, var->type));
    if (loads)
        text_line(&site->operands, "%s%s;\nmc_host_load(&%s, %s, sizeof %s);", type, name, name,
                  text, name);
    else
        text_line(&site->operands, "%s%s = %s;", type, name, text);
    return name;
}

/* A loop's bound may be an element of a constant table. It is only read by mc_host_load. */
static const char *declare_table(struct site *site, const struct ir_var *table)
{
    const char *name = new_name(site, table->name);
    text_line(&site->operands, "static const char %s[] = %s;", name,
              c_string_literal(site->arena, (const char *)table->bytes, (size_t)table->type->size));
    return name;
}

#define DECLARE_IF_AMONG(list)   \
    VEC_EACH (each, list)        \
        if ((*each)->var == var) \
    text = declare(site, var, (*each)->host_text, (*each)->place)

const char *host_var(struct site *site, const struct ir_var *var)
{
    const struct ir_loop *loop = site->compiled->loop;
    const char *text = table_get(&site->texts, var);
    if (text)
        return text;
    if (var->storage == IR_CONSTANT)
        text = declare_table(site, var);
    DECLARE_IF_AMONG(loop->values);
    DECLARE_IF_AMONG(loop->host_values);
    DECLARE_IF_AMONG(loop->arrays);
    DECLARE_IF_AMONG(loop->host_arrays);
    assert(text);
    table_put(site->arena, &site->texts, var, text);
    return text;
}
