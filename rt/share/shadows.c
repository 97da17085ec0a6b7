#include "rt/share/shadows.h"

#include <stdint.h>
#include <string.h>

#include "rt/data/eviction.h"
#include "rt/data/mirror.h"

enum {
    ALIGNMENT = 256, /* A shadow lies as its array does, for kernels that assume alignment. */
    LARGEST = 64 << 20
};

static bool is_known(const struct mc_job *job, int array)
{
    if (!mc_is_empty(job->regions[array].object.span) || job->launch->arrays[array].extent)
        return true;
    for (int i = 0; i < job->launch->access_count; i++)
        if (job->launch->accesses[i].array == array && !job->touches[i].is_solid)
            return false;
    return true;
}

const char *mc_why_no_shadow(const struct mc_job *whole, int array)
{
    const struct mc_launch *launch = whole->launch;
    struct mc_span span = whole->regions[array].span;
    if (launch->arrays[array].merge.how == MC_MERGE_NEVER)
        return "is updated in ways that depend on each other";
    for (int other = 0; other < launch->array_count; other++) {
        bool is_linked = mc_array_is(whole, other, MC_ARRAY_LINKED);
        if (is_linked && launch->arrays[other].parent == array)
            return "is written all over, and holds pointers";
        if (!is_linked && other != array && mc_meet(whole->regions[other].span, span))
            return "is written all over, and overlaps another array";
    }
    if (!is_known(whole, array))
        return "is written all over, and its extent is unknown";
    return mc_length(span) > LARGEST ? "is written all over, and is too large to merge" : NULL;
}

/* ---- Numbers. Integers are widened with their sign, and folded as 64 bits. */

union number {
    uint64_t whole;
    double real;
};

static union number load(struct mc_merge merge, const char *at)
{
    union number number = {0};
    float narrow;
    int spare_bits = 64 - 8 * merge.size;
    if (merge.type == MC_REAL && merge.size == sizeof narrow) {
        memcpy(&narrow, at, sizeof narrow);
        return (union number){.real = narrow};
    }
    memcpy(&number, at, merge.size);
    if (merge.type == MC_SIGNED)
        number.whole = (uint64_t)((int64_t)(number.whole << spare_bits) >> spare_bits);
    return number;
}

static void store(struct mc_merge merge, char *at, union number number)
{
    if (merge.type == MC_REAL && merge.size == sizeof(float))
        memcpy(at, &(float){(float)number.real}, sizeof(float));
    else
        memcpy(at, &number, merge.size);
}

static union number identity(struct mc_merge merge)
{
    bool is_one = merge.how == MC_MERGE_PRODUCT || merge.how == MC_MERGE_AND;
    bool is_min = merge.how == MC_MERGE_MIN, is_max = merge.how == MC_MERGE_MAX;
    if (merge.type == MC_REAL && (is_min || is_max))
        return (union number){.real = is_min ? __builtin_inf() : -__builtin_inf()};
    if (merge.type == MC_REAL)
        return (union number){.real = is_one ? 1 : -0.0};
    uint64_t ones = merge.type == MC_TRUTH ? 1 : UINT64_MAX >> (64 - 8 * merge.size);
    if (merge.type == MC_SIGNED && (is_min || is_max))
        return (union number){is_min ? ones >> 1 : ~(ones >> 1)};
    return (union number){is_min || merge.how == MC_MERGE_BIT_AND ? ones : is_one};
}

static double fold_reals(enum mc_merging how, double all, double own)
{
    switch (how) {
    case MC_MERGE_SUM:
        return all + own;
    case MC_MERGE_PRODUCT:
        return all * own;
    case MC_MERGE_MIN:
        return own < all || __builtin_isnan(all) ? own : all;
    case MC_MERGE_MAX:
        return own > all || __builtin_isnan(all) ? own : all;
    case MC_MERGE_AND:
        return all != 0 && own != 0;
    default:
        return all != 0 || own != 0;
    }
}

static uint64_t fold_integers(struct mc_merge merge, uint64_t all, uint64_t own)
{
    bool is_less = merge.type == MC_SIGNED ? (int64_t)own < (int64_t)all : own < all;
    switch (merge.how) {
    case MC_MERGE_SUM:
        return merge.type == MC_TRUTH ? all | own : all + own;
    case MC_MERGE_PRODUCT:
        return all * own;
    case MC_MERGE_MIN:
        return is_less ? own : all;
    case MC_MERGE_MAX:
        return is_less ? all : own;
    case MC_MERGE_BIT_AND:
        return all & own;
    case MC_MERGE_BIT_OR:
        return all | own;
    case MC_MERGE_BIT_XOR:
        return all ^ own;
    case MC_MERGE_AND:
        return all && own;
    default:
        return all || own;
    }
}

/* ---- Shadows */

static bool folds(struct mc_merge merge)
{
    return merge.how >= MC_MERGE_SUM;
}

/* The offsets in a shadow of its whole elements. */
#define EACH_ELEMENT(at, shadow)                                                               \
    for (long at = mc_round_up((shadow)->home.low, (shadow)->merge.size) - (shadow)->home.low; \
         at + (shadow)->merge.size <= mc_length((shadow)->home); at += (shadow)->merge.size)

static void fill(struct mc_shadow *shadow)
{
    long length = mc_length(shadow->home);
    if (folds(shadow->merge)) {
        EACH_ELEMENT (at, shadow)
            store(shadow->merge, shadow->bytes + at, identity(shadow->merge));
        return;
    }
    memcpy(shadow->bytes, mc_pointer(shadow->home.low), length);
    if (shadow->merge.how == MC_MERGE_CHANGES)
        shadow->original = memcpy(mc_allocate(length), shadow->bytes, length);
}

void mc_make_shadow(struct mc_shadow *shadow, struct mc_job *part, struct mc_array *arrays,
                    int array)
{
    struct mc_region *region = &part->regions[array];
    *shadow = (struct mc_shadow){.merge = arrays[array].merge, .home = region->span};
    shadow->block = mc_allocate(mc_length(region->span) + ALIGNMENT);
    shadow->bytes =
        shadow->block + ((region->span.low - mc_address(shadow->block)) & (ALIGNMENT - 1));
    fill(shadow);

    long distance = mc_address(shadow->bytes) - region->span.low;
    region->pointer += distance;
    region->span = mc_shadow_span(shadow);
    region->written = mc_shift(region->written, distance);
    region->object = (struct mc_object){.span = region->span};
    for (int i = 0; i < part->launch->access_count; i++)
        if (part->launch->accesses[i].array == array)
            part->touches[i].span = mc_shift(part->touches[i].span, distance);
    arrays[array].pointer = mc_pointer(region->pointer);
    arrays[array].extent = NULL;
    arrays[array].flags &= ~(MC_ARRAY_VARIABLE | MC_ARRAY_MAPPED);
}

/* An element that still holds the identity was not updated, and must not be written. */
static void fold(const struct mc_shadow *shadow)
{
    struct mc_merge merge = shadow->merge;
    char *home = mc_pointer(shadow->home.low), untouched[sizeof(union number)];
    store(merge, untouched, identity(merge));
    EACH_ELEMENT (at, shadow) {
        if (memcmp(shadow->bytes + at, untouched, merge.size) == 0)
            continue;
        union number all = load(merge, home + at), own = load(merge, shadow->bytes + at);
        if (merge.type == MC_REAL)
            all.real = fold_reals(merge.how, all.real, own.real);
        else
            all.whole = fold_integers(merge, all.whole, own.whole);
        store(merge, home + at, all);
    }
}

/* Element by element, so that two iterations that store to one cannot leave a blend. */
static void copy_changes(const struct mc_shadow *shadow)
{
    char *home = mc_pointer(shadow->home.low);
    EACH_ELEMENT (at, shadow)
        if (memcmp(shadow->bytes + at, shadow->original + at, shadow->merge.size) != 0)
            memcpy(home + at, shadow->bytes + at, shadow->merge.size);
}

void mc_merge_shadow(const struct mc_shadow *shadow)
{
    if (folds(shadow->merge))
        fold(shadow);
    else if (shadow->merge.how == MC_MERGE_CHANGES)
        copy_changes(shadow);
    else
        memcpy(mc_pointer(shadow->home.low), shadow->bytes, mc_length(shadow->home));
}

void mc_free_shadow(struct mc_shadow *shadow)
{
    mc_claim(MC_HOST_OVERWRITES, mc_shadow_span(shadow));
    mc_evict(mc_shadow_span(shadow));
    mc_free(shadow->block);
    mc_free(shadow->original);
    *shadow = (struct mc_shadow){0};
}
