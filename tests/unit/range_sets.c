/* A range set agrees with an array of flags, through random additions and removals. */
#include "rt/support/ranges.h"
#include "tests/unit/check.h"

enum { SIZE = 400 };

static bool flags[SIZE];

static struct mc_span random_span(long longest)
{
    long low = pick(0, SIZE - 1), length = pick(0, longest);
    return (struct mc_span){low, mc_min(low + length, SIZE)};
}

static void check_first(struct mc_span found, struct mc_span span, bool flag)
{
    long low = span.low;
    while (low < span.high && flags[low] != flag)
        low++;
    long high = low;
    while (high < span.high && flags[high] == flag)
        high++;
    CHECK(low == high ? mc_is_empty(found) : mc_same_span(found, (struct mc_span){low, high}));
}

static void check_hole(const struct mc_ranges *set, long address)
{
    struct mc_span hole = mc_clip(mc_ranges_hole(set, address), (struct mc_span){0, SIZE});
    CHECK(mc_holds(hole, address) == !flags[address]);
    for (long i = hole.low; i < hole.high; i++)
        CHECK(!flags[i]);
    if (!mc_is_empty(hole))
        CHECK((hole.low == 0 || flags[hole.low - 1]) && (hole.high == SIZE || flags[hole.high]));
}

int main(void)
{
    struct mc_ranges set = {0};
    for (int round = 0; round < 100000; round++) {
        struct mc_span span = random_span(round % 50 ? 4 : 100);
        bool adds = pick(0, 1);
        (adds ? mc_ranges_add : mc_ranges_remove)(&set, span);
        for (long i = span.low; i < span.high; i++)
            flags[i] = adds;

        long runs = 0;
        for (long i = 0; i < SIZE; i++)
            runs += flags[i] && (i == 0 || !flags[i - 1]);
        CHECK(set.count == runs);
        span = random_span(30);
        check_first(mc_ranges_first_in(&set, span), span, true);
        check_first(mc_ranges_first_out(&set, span), span, false);
        check_hole(&set, span.low);
    }
    mc_ranges_free(&set);
    return 0;
}
