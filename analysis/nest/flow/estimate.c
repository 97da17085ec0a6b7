#include "analysis/nest/flow/estimate.h"

#include "support/integer.h"

/* Ranges serve to place accesses in small arrays. Keeping them small rules out overflow. */
static struct value_range bounded(struct value_range range)
{
    bool fits = range.low >= INT32_MIN && range.high <= INT32_MAX && range.count <= INT32_MAX;
    return range.is_known && fits ? range : (struct value_range){0};
}

struct value_range exactly(int64_t value)
{
    return bounded((struct value_range){true, value, value, 1, 0});
}

struct value_range range_sum(struct value_range a, struct value_range b)
{
    return bounded((struct value_range){a.is_known && b.is_known, a.low + b.low, a.high + b.high,
                                        a.loops & b.loops ? 0 : a.count * b.count,
                                        a.loops | b.loops});
}

struct value_range range_product(struct value_range a, struct value_range b)
{
    if (b.low != b.high)
        return a.low == a.high ? range_product(b, a) : (struct value_range){0};
    int64_t one = a.low * b.low, other = a.high * b.low;
    return bounded((struct value_range){a.is_known && b.is_known, min_of(one, other),
                                        max_of(one, other), b.low ? a.count : 0, a.loops});
}

struct estimate either(struct arena *arena, struct estimate a, struct estimate b)
{
    struct estimate both = {.variation = most_varied(a.variation, b.variation),
                            .version = a.version > b.version ? a.version : b.version};
    VEC_EACH (target, a.targets)
        VEC_PUSH(arena, both.targets, *target);
    VEC_EACH (target, b.targets) {
        bool is_new = true;
        VEC_EACH (known, a.targets)
            is_new &= known->symbol != target->symbol;
        if (is_new)
            VEC_PUSH(arena, both.targets, *target);
    }
    return both;
}

struct estimate derived(struct estimate value)
{
    return (struct estimate){.variation = value.variation, .version = value.version};
}

struct estimate displaced(struct arena *arena, struct estimate base, struct estimate by,
                          int64_t scale)
{
    struct estimate sum = either(arena, base, derived(by));
    sum.range = range_sum(base.range, range_product(by.range, exactly(scale)));
    return sum;
}

struct estimate unsettled(struct estimate value)
{
    value.variation = most_varied(value.variation, UNSETTLED);
    value.range = (struct value_range){0};
    return value;
}
