#include "analysis/dependence/pairs.h"

#include "ir/walk.h"

static bool runs_alike(const struct access *a, const struct access *b)
{
    bool alike = VEC_LAST(a->loops) == VEC_LAST(b->loops) && a->guards.count == b->guards.count &&
                 a->guards_are_all == b->guards_are_all;
    for (int at = 0; alike && at < a->guards.count; at++)
        alike = ir_equal(a->guards.items[at], b->guards.items[at]);
    return alike;
}

bool same_place(const struct access *a, const struct access *b)
{
    return a->array == b->array && a->size == b->size && poly_equal(a->offset, b->offset) &&
           (a->row && b->row ? ir_equal(a->row, b->row) : a->row == b->row);
}

bool repeats_earlier_access(const struct accesses *accesses, const struct access *access)
{
    enum { MOST_RECALLED = 256 }; /* A repeat that is missed costs only another question. */
    for (const struct access *earlier = access - accesses->list.items > MOST_RECALLED
                                            ? access - MOST_RECALLED
                                            : accesses->list.items;
         earlier < access; earlier++)
        if (earlier->has_offset == access->has_offset && earlier->loops.count > 0 &&
            same_place(earlier, access) && earlier->writes == access->writes &&
            earlier->is_atomic == access->is_atomic && runs_alike(earlier, access) &&
            (!access->writes || store_alike(accesses, earlier, access) ||
             !store_alike(accesses, earlier, earlier)))
            return true;
    return false;
}

bool store_alike(const struct accesses *accesses, const struct access *a, const struct access *b)
{
    if (!a->writes || !b->writes || a->is_atomic || b->is_atomic)
        return false;
    const struct ir_expr *value = see_through(accesses, a->stmt->value);
    return is_invariant(value) && ir_equal(value, see_through(accesses, b->stmt->value));
}
