#include "analysis/poly.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "support/integer.h"

#include <assert.h>

static int occurrences(const struct poly_term *term, const struct ir_expr *atom)
{
    int count = 0;
    VEC_EACH (other, term->atoms)
        count += ir_equal(*other, atom);
    return count;
}

static bool same_atoms(const struct poly_term *a, const struct poly_term *b)
{
    if (a->atoms.count != b->atoms.count)
        return false;
    VEC_EACH (atom, a->atoms)
        if (occurrences(a, *atom) != occurrences(b, *atom))
            return false;
    return true;
}

static struct poly_term *like_term(struct poly sum, const struct poly_term *term)
{
    VEC_EACH (other, sum.terms)
        if (same_atoms(other, term))
            return other;
    return NULL;
}

/* `sum` must not be shared yet. */
static void add_term(struct arena *arena, struct poly *sum, struct poly_term term)
{
    struct poly_term *like = like_term(*sum, &term);
    if (!like) {
        if (term.coefficient)
            VEC_PUSH(arena, sum->terms, term);
        return;
    }
    like->coefficient = wrapping_add(like->coefficient, term.coefficient);
    assert(sum->terms.items);
    if (!like->coefficient) {
        for (; like < &VEC_LAST(sum->terms); like++)
            like[0] = like[1];
        sum->terms.count--;
    }
}

struct poly poly_of_term(struct arena *arena, struct poly_term term)
{
    struct poly result = {0};
    add_term(arena, &result, term);
    return result;
}

struct poly poly_constant(struct arena *arena, int64_t value)
{
    return poly_of_term(arena, (struct poly_term){.coefficient = value});
}

struct poly poly_atom(struct arena *arena, const struct ir_expr *atom)
{
    struct poly_term term = {.coefficient = 1};
    VEC_PUSH(arena, term.atoms, atom);
    return poly_of_term(arena, term);
}

struct poly poly_var(struct arena *arena, struct ir_var *var)
{
    return poly_atom(arena, ir_use(arena, var));
}

struct poly poly_constant_or_atom(struct arena *arena, const struct ir_expr *value)
{
    return value->kind == IR_INT ? poly_constant(arena, value->integer) : poly_atom(arena, value);
}

struct poly poly_add(struct arena *arena, struct poly a, struct poly b)
{
    struct poly sum = poly_scale(arena, a, 1);
    VEC_EACH (term, b.terms)
        add_term(arena, &sum, *term);
    return sum;
}

struct poly poly_add_constant(struct arena *arena, struct poly a, int64_t constant)
{
    return poly_add(arena, a, poly_constant(arena, constant));
}

struct poly poly_sub(struct arena *arena, struct poly a, struct poly b)
{
    return poly_add(arena, a, poly_scale(arena, b, -1));
}

struct poly poly_scale(struct arena *arena, struct poly a, int64_t factor)
{
    struct poly scaled = {0};
    VEC_EACH (term, a.terms) {
        const int64_t coefficient = wrapping_multiply(term->coefficient, factor);
        if (coefficient)
            VEC_PUSH(arena, scaled.terms, (struct poly_term){coefficient, term->atoms});
    }
    return scaled;
}

struct poly poly_mul(struct arena *arena, struct poly a, struct poly b)
{
    struct poly product = {0};
    VEC_EACH (left, a.terms) {
        VEC_EACH (right, b.terms) {
            struct poly_term term = {.coefficient =
                                         wrapping_multiply(left->coefficient, right->coefficient)};
            VEC_EACH (atom, left->atoms)
                VEC_PUSH(arena, term.atoms, *atom);
            VEC_EACH (atom, right->atoms)
                VEC_PUSH(arena, term.atoms, *atom);
            add_term(arena, &product, term);
        }
    }
    return product;
}

bool poly_equal(struct poly a, struct poly b)
{
    if (a.terms.count != b.terms.count)
        return false;
    VEC_EACH (term, a.terms) {
        const struct poly_term *like = like_term(b, term);
        if (!like || like->coefficient != term->coefficient)
            return false;
    }
    return true;
}

int64_t poly_coefficient(struct poly a, ir_expr_list atoms)
{
    const struct poly_term *term = like_term(a, &(struct poly_term){.atoms = atoms});
    return term ? term->coefficient : 0;
}

int64_t poly_constant_term(struct poly a)
{
    return poly_coefficient(a, (ir_expr_list){0});
}

bool poly_is_constant(struct poly a, int64_t *value)
{
    VEC_EACH (term, a.terms)
        if (term->atoms.count)
            return false;
    if (value)
        *value = poly_constant_term(a);
    return true;
}

bool poly_mentions(struct poly a, const struct ir_var *var)
{
    VEC_EACH (term, a.terms)
        VEC_EACH (atom, term->atoms)
            if (ir_mentions(*atom, var))
                return true;
    return false;
}

bool poly_split(struct arena *arena, struct poly a, const struct ir_var *var, struct poly *stride,
                struct poly *rest)
{
    struct poly with = {0}, without = {0};
    VEC_EACH (term, a.terms) {
        struct poly_term others = {.coefficient = term->coefficient};
        bool found = false;
        VEC_EACH (atom, term->atoms) {
            if (!found && ir_is_var(*atom, var))
                found = true;
            else if (ir_mentions(*atom, var))
                return false;
            else
                VEC_PUSH(arena, others.atoms, *atom);
        }
        add_term(arena, found ? &with : &without, others);
    }
    *stride = with;
    *rest = without;
    return true;
}

struct poly poly_replace_atom(struct arena *arena, struct poly a, const struct ir_expr *replaced,
                              struct poly with)
{
    struct poly sum = {0};
    VEC_EACH (term, a.terms) {
        struct poly product = poly_constant(arena, term->coefficient);
        VEC_EACH (atom, term->atoms)
            product = poly_mul(arena, product,
                               ir_equal(*atom, replaced) ? with : poly_atom(arena, *atom));
        sum = poly_add(arena, sum, product);
    }
    return sum;
}

struct poly poly_substitute(struct arena *arena, struct poly a, struct ir_var *var,
                            struct poly with)
{
    return poly_replace_atom(arena, a, ir_use(arena, var), with);
}

bool poly_divide(struct arena *arena, struct poly a, int64_t divisor, struct poly *quotient)
{
    if (divisor == -1) {
        *quotient = poly_scale(arena, a, -1);
        return true;
    }
    struct poly result = {0};
    VEC_EACH (term, a.terms) {
        if (!divisor || term->coefficient % divisor)
            return false;
        add_term(arena, &result, (struct poly_term){term->coefficient / divisor, term->atoms});
    }
    *quotient = result;
    return true;
}

static const struct ir_expr *term_expr(struct arena *arena, const struct poly_term *term,
                                       int64_t coefficient, const struct ir_type *type)
{
    const struct ir_expr *product = ir_int(arena, type, coefficient);
    VEC_EACH (atom, term->atoms)
        product = ir_binary(arena, IR_MUL, product, ir_cast(arena, type, *atom));
    return product;
}

const struct ir_expr *poly_expr(struct arena *arena, struct poly a, const struct ir_type *type)
{
    const struct ir_expr *sum = NULL;
    VEC_EACH (term, a.terms) {
        if (term->atoms.count && term->coefficient > 0) {
            const struct ir_expr *product = term_expr(arena, term, term->coefficient, type);
            sum = sum ? ir_binary(arena, IR_ADD, sum, product) : product;
        }
    }
    const struct ir_expr *constant = ir_int(arena, type, poly_constant_term(a));
    const bool constant_leads = !sum;
    if (constant_leads)
        sum = constant;
    VEC_EACH (term, a.terms) {
        if (term->atoms.count && term->coefficient < 0) {
            const struct ir_expr *product =
                term_expr(arena, term, wrapping_multiply(term->coefficient, -1), type);
            sum = ir_is_int(sum, 0) ? ir_unary(arena, IR_NEGATE, product)
                                    : ir_binary(arena, IR_SUB, sum, product);
        }
    }
    return constant_leads ? sum : ir_binary(arena, IR_ADD, sum, constant);
}
