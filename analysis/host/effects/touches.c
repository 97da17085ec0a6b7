/* Keeps the list of what is touched short: each entry becomes a call. */
#include "analysis/host/effects.h"

enum {
    MOST_BOXES_PER_OBJECT = 8,
    WIDEST_GAP = 64, /* In bytes, between neighbours such as a[i - 1] and a[i + 1]. */
    FARTHEST_OFFSET = 1 << 30,
};

static bool use_covers(enum use wide, enum use narrow)
{
    return wide == narrow || (wide == USE_WRITE && narrow == USE_READ);
}

static bool same_terms(const struct affine *a, const struct affine *b)
{
    if (a->term_count != b->term_count)
        return false;
    for (int i = 0; i < a->term_count; i++)
        if (!amount_equal(a->terms[i].stride, b->terms[i].stride) ||
            !amount_equal(*a->terms[i].count, *b->terms[i].count))
            return false;
    return true;
}

static bool covers(const struct touch *wide, const struct touch *narrow)
{
    if (!base_equal(wide->base, narrow->base) || !use_covers(wide->use, narrow->use) ||
        (wide->condition && !same_text(wide->condition, narrow->condition)))
        return false;
    if (!wide->offset.is_known)
        return wide->may_go_back >= narrow->may_go_back && wide->may_stray >= narrow->may_stray;
    return (narrow->offset.is_known && same_terms(&wide->offset, &narrow->offset) &&
            amount_equal(wide->offset.start, narrow->offset.start) &&
            amount_equal(wide->size, narrow->size));
}

static bool is_small(int64_t bytes)
{
    return bytes > -FARTHEST_OFFSET && bytes < FARTHEST_OFFSET;
}

static bool can_widen(const struct touch *touch)
{
    return touch->offset.is_known && touch->use != USE_OVERWRITE && !touch->size.text &&
           is_small(touch->size.constant) && is_small(touch->offset.start.constant);
}

/* Widens a box over another of the same shape that lies beside it. */
static bool absorb(struct arena *arena, struct touch *into, const struct touch *other)
{
    if (into->use != other->use || !same_text(into->condition, other->condition) ||
        !base_equal(into->base, other->base) || !can_widen(into) || !can_widen(other) ||
        !same_terms(&into->offset, &other->offset) ||
        amount_subtract(arena, into->offset.start, other->offset.start).text)
        return false;
    int64_t start = into->offset.start.constant, end = start + into->size.constant;
    int64_t other_start = other->offset.start.constant;
    int64_t other_end = other_start + other->size.constant;
    if (other_start > end + WIDEST_GAP || start > other_end + WIDEST_GAP)
        return false;
    into->offset.start.constant = start < other_start ? start : other_start;
    into->may_go_back |= other->may_go_back;
    into->may_stray |= other->may_stray;
    into->size.constant = (end > other_end ? end : other_end) - into->offset.start.constant;
    return true;
}

void add_touch(struct arena *arena, struct effects *effects, struct touch touch)
{
    int boxes = 0;
    VEC_EACH (old, effects->touches) {
        if (covers(old, &touch) || absorb(arena, old, &touch))
            return;
        boxes += old->use == touch.use && base_equal(old->base, touch.base);
    }
    if (boxes >= MOST_BOXES_PER_OBJECT) {
        touch.offset = unknown_number;
        touch.condition = NULL;
        touch.may_go_back = true;
        touch.may_stray = !touch.base.variable;
    }
    if (touch.use == USE_OVERWRITE && !touch.offset.is_known)
        touch.use = USE_WRITE;

    int kept = 0;
    VEC_EACH (old, effects->touches)
        if (!covers(&touch, old))
            effects->touches.items[kept++] = *old;
    effects->touches.count = kept;
    VEC_PUSH(arena, effects->touches, touch);
}
