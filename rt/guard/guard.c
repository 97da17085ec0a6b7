/* The guards of host code (rt/mc_guard.h) for spans, boxes and objects.
 *
 * Bytes that are home stay home until the next launch. So each thread remembers a few spans that it
 * has found clear, and a guard inside one of them takes no lock. */
#include "rt/guard/guard.h"

#include <stdatomic.h>

#include "rt/data/mirror.h"
#include "rt/objects/readable.h"
#include "rt/support/box.h"

enum {
    REMEMBERED = 8,
    SMALLEST_FETCH = 256,  /* In bytes. */
    MOST_PIECES = 1 << 20, /* A box of more moves as its hull. */
    SPARSE = 8, /* A box that fills less than 1/SPARSE of its hull moves piece by piece. */
};

struct clearing {
    struct mc_span span;
    bool for_writing;
    bool for_objects; /* Every object that meets the span is clear throughout. */
};

static __thread struct {
    long gains; /* What mc_gains was when these were found. */
    struct clearing spans[REMEMBERED];
    int count;
} memory;

int mc_pointers_stray;

/* ---- The spans that this thread remembers */

static const struct clearing *known_clear(enum mc_use use, struct mc_span span, bool for_objects)
{
    if (memory.gains != atomic_load_explicit(&mc_gains, memory_order_acquire))
        return NULL;
    for (int i = 0; i < mc_min(memory.count, REMEMBERED); i++) {
        const struct clearing *known = &memory.spans[i];
        if (mc_covers(known->span, span) && known->for_writing >= (use != MC_HOST_READS) &&
            known->for_objects >= for_objects)
            return known;
    }
    return NULL;
}

static void remember(enum mc_use use, struct mc_span cleared, bool for_objects)
{
    long gains = atomic_load_explicit(&mc_gains, memory_order_relaxed);
    if (memory.gains != gains)
        memory.count = 0;
    if (memory.count == 2 * REMEMBERED)
        memory.count = REMEMBERED;
    memory.gains = gains;
    cleared = mc_hull(cleared, mc_clear_around(use, cleared.low));
    cleared = mc_hull(cleared, mc_clear_around(use, cleared.high - 1));
    memory.spans[memory.count++ % REMEMBERED] =
        (struct clearing){cleared, use != MC_HOST_READS, for_objects};
}

/* ---- Spans and boxes */

/* A few probes should stay small, but a scan by small guards must not pay a copy for each. So the
 * unit doubles with every second miss, up to where a copy's bytes cost as much as its start, and
 * more slowly from there. */
static long fetch_unit(int misses)
{
    enum { QUICK_MISSES = 16 };
    int doublings = misses < QUICK_MISSES ? misses / 2 : QUICK_MISSES / 2 + misses / QUICK_MISSES;
    return (long)SMALLEST_FETCH << mc_min(doublings, 32);
}

static void claim_span(enum mc_use use, struct mc_span span)
{
    enum { MOST_SMALL_OVERWRITES = 64 };
    MC_EACH_MIRROR (mirror, span) {
        if (!mc_ranges_meet(mc_blocking_bytes(mirror, use), span))
            continue;
        struct mc_span object = mirror->node.span, part = mc_clip(span, object);
        long unit = fetch_unit(mirror->misses++);
        if (use == MC_HOST_OVERWRITES)
            mc_mirror_invalidate(mirror, part);
        if (use == MC_HOST_OVERWRITES && mirror->misses < MOST_SMALL_OVERWRITES)
            continue;
        if (mc_length(part) < unit) {
            part.low -= (part.low - object.low) % unit;
            part.high = object.low + mc_round_up(part.high - object.low, unit);
        }
        mc_mirror_download(mirror, part);
        if (use != MC_HOST_READS)
            mc_mirror_invalidate(mirror, part);
    }
    remember(use, span, false);
}

/* A host loop that takes one whole row after another, each by a call, must not pay a copy for each.
 * Once that has gone on for a while, every miss also brings home the next rows, twice as many. */
static void read_rows_ahead(struct mc_span span)
{
    enum { PATIENT_MISSES = 16, MOST_DOUBLINGS = 14 };
    static long misses, gains;
    struct mc_mirror *row = mc_first_mirror(span);
    if (!row || !row->is_row || 2 * mc_length(span) < mc_length(row->node.span) ||
        !mc_ranges_meet(&row->dirty, span))
        return;
    misses = gains == mc_gains ? misses + 1 : 1;
    gains = mc_gains;
    long left = misses > PATIENT_MISSES ? 1L << mc_min(misses - PATIENT_MISSES, MOST_DOUBLINGS) : 0;
    const struct mc_span rest = {span.low, MC_FAR};
    for (struct mc_mirror *next = row; next && left-- > 0; next = mc_next_mirror(next, rest))
        if (next->buffer == row->buffer)
            mc_mirror_download(next, next->window);
}

static bool is_sparse(const struct mc_box *box)
{
    long pieces = 1;
    for (int i = 0; i < box->dimension_count; i++)
        pieces = mc_product(pieces, box->dimensions[i].count);
    return !box->is_vague && pieces <= MOST_PIECES &&
           mc_product(pieces, box->size) < mc_length(box->hull) / SPARSE;
}

static void claim_pieces(enum mc_use use, const struct mc_box *box, int dimensions, long start)
{
    if (dimensions == 0) {
        mc_claim(use, (struct mc_span){start, start + box->size});
        return;
    }
    struct mc_extent outer = box->dimensions[dimensions - 1];
    for (long t = 0; t < outer.count; t++)
        claim_pieces(use, box, dimensions - 1, start + t * outer.stride);
}

/* A host loop may guard column after column. Then the hull is cheaper. */
static bool has_missed_often(struct mc_span span)
{
    enum { MOST_SPARSE_MISSES = 16 };
    struct mc_mirror *mirror = mc_first_mirror(span);
    return mirror->misses++ >= MOST_SPARSE_MISSES;
}

void mc_guard_box(enum mc_use use, const volatile void *start, long size, int dimensions,
                  const long *shape)
{
    struct mc_box box;
    mc_box_begin(&box, mc_address(start), 0, size);
    for (int i = 0; i < dimensions; i++)
        mc_box_add(&box, shape[2 * i], shape[2 * i + 1]);
    mc_box_finish(&box);
    if (mc_is_empty(box.hull) || known_clear(use, box.hull, false))
        return;

    mc_lock();
    if (use != MC_HOST_OVERWRITES && mc_box_is_dense(&box))
        read_rows_ahead(box.hull);
    if (mc_box_is_dense(&box))
        claim_span(use, box.hull);
    else if (is_sparse(&box) && mc_has_blocking_bytes(use, box.hull) && !has_missed_often(box.hull))
        claim_pieces(use, &box, box.dimension_count, box.hull.low);
    else
        claim_span(use == MC_HOST_READS ? use : MC_HOST_WRITES, box.hull);
    mc_settle_and_unlock();
}

void mc_guard_span(enum mc_use use, const volatile void *start, long size)
{
    long address = mc_address(start);
    bool is_ordinary = address < MC_FAR && size > 0 && size < MC_FAR;
    if (!is_ordinary || !known_clear(use, (struct mc_span){address, address + size}, false))
        mc_guard_box(use, start, size, 0, NULL);
}

void mc_find_clearing(enum mc_use use, const volatile void *start, long size,
                      struct mc_clearing *clearing)
{
    long address = mc_address(start);
    mc_guard_span(use, start, size);
    if (address >= MC_FAR)
        return;
    const struct clearing *known = known_clear(use, mc_one_byte(address), false);
    if (known)
        *clearing = (struct mc_clearing){known->span.low, mc_length(known->span), memory.gains};
}

/* ---- Whole objects */

bool mc_are_objects_clear(enum mc_use use, struct mc_span span)
{
    return known_clear(use, span, true);
}

void mc_claim_objects(enum mc_use use, struct mc_span span)
{
    MC_EACH_MIRROR (mirror, span)
        mc_claim(use == MC_HOST_READS ? use : MC_HOST_WRITES, mirror->node.span);
}

void mc_guard_objects(enum mc_use use, struct mc_span span)
{
    if (known_clear(use, span, true))
        return;
    mc_lock();
    mc_claim_objects(use, span);
    remember(use, span, true);
    mc_settle_and_unlock();
}

void mc_guard_object(enum mc_use use, const volatile void *pointer)
{
    long address = mc_address(pointer);
    if (address >= MC_NEAR_NULL && address < MC_FAR)
        mc_guard_objects(use, mc_near_to(address));
}

/* Code that we have not seen may have moved any pointer. One that it moved would hardly land
 * on the start of another object, or among our locals and literals. */
bool mc_may_have_strayed(long address)
{
    if (__atomic_load_n(&mc_pointers_stray, __ATOMIC_RELAXED))
        return true;
    if (!mc_foreign_code_has_run() || mc_is_on_own_stack(address))
        return false;
    struct mc_object object = mc_object_at(address);
    return object.span.low != address && !object.is_transient;
}

void mc_guard_array(enum mc_use use, const volatile void *pointer, enum mc_way way)
{
    long address = mc_address(pointer);
    if (!pointer || known_clear(use, MC_EVERYWHERE, true))
        return;
    if (mc_may_have_strayed(address))
        mc_guard_objects(use, MC_EVERYWHERE);
    else
        mc_guard_object(use, MC_AT(pointer, way == MC_FORWARDS));
}
