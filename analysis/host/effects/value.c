#include "analysis/host/effects/value.h"

#include "support/integer.h"

#include <inttypes.h>
#include <string.h>

/* A longer formula is not worth evaluating, and each step could double it. */
enum { LONGEST_TEXT = 400 };

bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

struct amount amount_of(int64_t constant)
{
    return (struct amount){.constant = constant};
}

struct amount amount_of_text(const char *text)
{
    return (struct amount){.scale = 1, .text = text};
}

static struct amount make_amount(int64_t constant, int64_t scale, const char *text)
{
    return (struct amount){constant, scale, scale ? text : NULL};
}

static const char *scaled_text(struct arena *arena, struct amount amount)
{
    if (amount.scale == 1)
        return amount.text;
    return arena_format(arena, "%" PRId64 " * %s", amount.scale, amount.text);
}

const char *amount_text(struct arena *arena, struct amount amount)
{
    if (!amount.text)
        return arena_format(arena, "%" PRId64, amount.constant);
    if (amount.constant == 0)
        return scaled_text(arena, amount);
    bool is_negative = amount.constant < 0;
    return arena_format(arena, "%s %c %" PRIu64, scaled_text(arena, amount),
                        is_negative ? '-' : '+',
                        is_negative ? -(uint64_t)amount.constant : (uint64_t)amount.constant);
}

const char *amount_operand(struct arena *arena, struct amount amount)
{
    if (amount.text && amount.scale == 1 && amount.constant == 0)
        return amount.text;
    return arena_format(arena, amount.text || amount.constant < 0 ? "(%s)" : "%s",
                        amount_text(arena, amount));
}

struct amount amount_add(struct arena *arena, struct amount a, struct amount b)
{
    int64_t constant = wrapping_add(a.constant, b.constant);
    if (!a.text || !b.text || same_text(a.text, b.text))
        return make_amount(constant, wrapping_add(a.scale, b.scale), a.text ? a.text : b.text);
    const char *sum =
        arena_format(arena, "(%s + %s)", scaled_text(arena, a), scaled_text(arena, b));
    return make_amount(constant, 1, sum);
}

struct amount amount_subtract(struct arena *arena, struct amount a, struct amount b)
{
    return amount_add(arena, a, amount_multiply(arena, b, amount_of(-1)));
}

struct amount amount_multiply(struct arena *arena, struct amount a, struct amount b)
{
    if (!b.text)
        return make_amount(wrapping_multiply(a.constant, b.constant),
                           wrapping_multiply(a.scale, b.constant), a.text);
    if (!a.text)
        return amount_multiply(arena, b, a);
    return amount_of_text(
        arena_format(arena, "(%s * %s)", amount_operand(arena, a), amount_operand(arena, b)));
}

bool amount_equal(struct amount a, struct amount b)
{
    return a.constant == b.constant && a.scale == b.scale && same_text(a.text, b.text);
}

static bool is_too_long(struct amount amount)
{
    return amount.text && strlen(amount.text) > LONGEST_TEXT;
}

static struct affine unless_too_long(struct affine form)
{
    for (int i = 0; i < form.term_count; i++)
        if (is_too_long(form.terms[i].stride))
            return unknown_number;
    return is_too_long(form.start) ? unknown_number : form;
}

struct affine affine_of(struct amount amount)
{
    return unless_too_long((struct affine){.is_known = true, .start = amount});
}

bool affine_is_fixed(const struct affine *form)
{
    return form->is_known && form->term_count == 0;
}

struct affine affine_add(struct arena *arena, struct affine a, struct affine b)
{
    if (!a.is_known || !b.is_known)
        return unknown_number;
    a.start = amount_add(arena, a.start, b.start);
    for (int i = 0; i < b.term_count; i++) {
        int same = 0;
        while (same < a.term_count && a.terms[same].count != b.terms[i].count)
            same++;
        if (same == MAX_TERMS)
            return unknown_number;
        if (same == a.term_count)
            a.terms[a.term_count++] = b.terms[i];
        else
            a.terms[same].stride = amount_add(arena, a.terms[same].stride, b.terms[i].stride);
    }
    return unless_too_long(a);
}

struct affine affine_multiply(struct arena *arena, struct affine a, struct affine b)
{
    if (!a.is_known || !b.is_known || (a.term_count > 0 && b.term_count > 0))
        return unknown_number;
    if (b.term_count > 0)
        return affine_multiply(arena, b, a);
    a.start = amount_multiply(arena, a.start, b.start);
    for (int i = 0; i < a.term_count; i++)
        a.terms[i].stride = amount_multiply(arena, a.terms[i].stride, b.start);
    return unless_too_long(a);
}

bool base_equal(struct base a, struct base b)
{
    return a.variable == b.variable && same_text(a.text, b.text) && same_text(a.rows, b.rows);
}

bool is_followed_integer(const struct type *type)
{
    return type_is_integer(type) && type_size(type) <= 8;
}

struct value value_at(struct base base)
{
    return (struct value){
        .number = affine_of(amount_of(0)), .has_bases = true, .bases = {base}, .base_count = 1};
}

struct value value_off_device(void)
{
    return (struct value){.has_bases = true};
}

bool value_join(struct value *into, const struct value *other)
{
    into->number = unknown_number;
    if (!into->has_bases)
        return false;
    int old_count = into->base_count;
    bool turns_back = other->may_go_back && !into->may_go_back;
    into->may_go_back |= turns_back;
    bool fits = other->has_bases;
    for (int i = 0; fits && i < other->base_count; i++) {
        int same = 0;
        while (same < into->base_count && !base_equal(into->bases[same], other->bases[i]))
            same++;
        fits = same < MAX_BASES;
        if (fits && same == into->base_count)
            into->bases[into->base_count++] = other->bases[i];
    }
    if (!fits)
        *into = unknown_value;
    return !fits || turns_back || into->base_count > old_count;
}
