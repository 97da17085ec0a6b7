#include "rt/stream/reach.h"

#include <string.h>

#include "rt/data/capacity.h"
#include "rt/data/mirror.h"
#include "rt/launch/part.h"

enum {
    SAMPLES = 32,   /* The elements of an index array that an estimate reads. */
    STRIPES = 64,   /* The parts of a level that is_coherent tries. */
    SMALL_SHARE = 8 /* An array is large if it takes over 1/SMALL_SHARE of the device. */
};

/* The values that an expression may take are a span. It is empty where nothing evaluates it. */
struct evaluation {
    const struct mc_job *part;
    bool is_estimate;
    bool is_lost; /* A value has wrapped, or grown past all addresses. */
};

#define EACH_STEP(step, array)                          \
    for (const struct mc_step *step = (array)->formula; \
         step < (array)->formula + (array)->step_count; step++)

bool mc_formula_follows(const struct mc_job *part, int array, int level)
{
    EACH_STEP (step, &part->launch->arrays[array])
        if (step->operation == MC_INDEX && part->launch->levels[level].follows == step->value + 1)
            return true;
    return false;
}

static struct mc_span only(struct evaluation *evaluation, __int128 value)
{
    bool is_near = value > -MC_FAR && value < MC_FAR;
    evaluation->is_lost |= !is_near;
    return is_near ? (struct mc_span){(long)value, (long)value + 1} : (struct mc_span){0};
}

static struct mc_span index_values(struct evaluation *evaluation, long level)
{
    const struct mc_launch *launch = evaluation->part->launch;
    for (const struct mc_level *own = launch->levels; own < launch->levels + launch->level_count;
         own++)
        if (own->follows == level + 1)
            return mc_hull(only(evaluation, own->first),
                           only(evaluation, own->first + (__int128)own->step * (own->count - 1)));
    return only(evaluation, MC_FAR);
}

static long integer_at(long address, long size)
{
    int narrow;
    long wide;
    if (size == sizeof narrow)
        return *(int *)memcpy(&narrow, mc_pointer(address), sizeof narrow);
    return *(long *)memcpy(&wide, mc_pointer(address), sizeof wide);
}

/* The loop reads no element outside the array's span. */
static struct mc_span load(struct evaluation *evaluation, const struct mc_step *step,
                           struct mc_span elements)
{
    const struct mc_region *region = &evaluation->part->regions[step->value];
    long size = step->operation == MC_INT_AT ? sizeof(int) : sizeof(long);
    struct mc_span bytes = mc_shift(region->span, -region->pointer);
    elements = mc_clip(elements, (struct mc_span){mc_divide_up(bytes.low, size),
                                                  mc_divide_down(bytes.high, size)});
    if (mc_is_empty(elements))
        return elements;
    long gap = evaluation->is_estimate ? mc_length(elements) / SAMPLES + 1 : 1;
    long least = integer_at(region->pointer + (elements.high - 1) * size, size), greatest = least;
    for (long at = elements.low; at < elements.high; at += gap) {
        long value = integer_at(region->pointer + at * size, size);
        least = mc_min(least, value);
        greatest = mc_max(greatest, value);
    }
    return mc_hull(only(evaluation, least), only(evaluation, greatest));
}

static __int128 operate(enum mc_operation operation, __int128 a, __int128 b)
{
    switch (operation) {
    case MC_PLUS:
        return a + b;
    case MC_TIMES:
        return a * b;
    case MC_OVER:
        return a / b;
    case MC_LEAST:
        return a < b ? a : b;
    case MC_GREATEST:
        return a > b ? a : b;
    default:
        return a < b;
    }
}

/* Each of these is monotonic in either operand, so its extremes are at the corners. */
static struct mc_span at_corners(struct evaluation *evaluation, enum mc_operation operation,
                                 struct mc_span a, struct mc_span b)
{
    /* Those two also stand for && and ||, which may never evaluate their second operand. */
    if (mc_is_empty(a) || mc_is_empty(b))
        return operation == MC_LEAST || operation == MC_GREATEST ? mc_hull(a, b)
                                                                 : (struct mc_span){0};
    if (operation == MC_OVER && mc_holds(b, 0))
        return only(evaluation, MC_FAR);
    struct mc_span values = {0};
    for (int corner = 0; corner < 4; corner++) {
        __int128 value =
            operate(operation, corner & 1 ? a.high - 1 : a.low, corner & 2 ? b.high - 1 : b.low);
        values = mc_hull(values, only(evaluation, value));
    }
    return values;
}

/* `top` is the last operand, and the result takes the place of the first, which it returns. */
static struct mc_span *take_step(struct evaluation *evaluation, const struct mc_step *step,
                                 struct mc_span *top)
{
    const struct mc_span none = {0};
    switch (step->operation) {
    case MC_NUMBER:
        top[1] = only(evaluation, step->value);
        return top + 1;
    case MC_INDEX:
        top[1] = index_values(evaluation, step->value);
        return top + 1;
    case MC_INT_AT:
    case MC_LONG_AT:
        *top = load(evaluation, step, *top);
        return top;
    case MC_AS_SIGNED:
    case MC_AS_UNSIGNED:
        evaluation->is_lost |=
            !mc_is_empty(*top) &&
            (top->high - 1 > step->value ||
             top->low < (step->operation == MC_AS_SIGNED ? -step->value - 1 : 0));
        return top;
    case MC_SIZED:
        *top = mc_is_empty(*top) ? none : (struct mc_span){top->low, top->high - 1 + step->value};
        return top;
    case MC_UP_TO:
        top[-1] = mc_is_empty(top[-1]) || mc_is_empty(*top)
                      ? none
                      : (struct mc_span){top[-1].low, top->high};
        return top - 1;
    case MC_BOTH:
        top[-1] = mc_hull(top[-1], *top);
        return top - 1;
    case MC_EITHER:
        top[-2] =
            mc_hull(mc_holds(top[-2], 1) ? top[-1] : none, mc_holds(top[-2], 0) ? *top : none);
        return top - 2;
    default:
        top[-1] = at_corners(evaluation, step->operation, top[-1], *top);
        return top - 1;
    }
}

struct mc_span mc_reach_of(const struct mc_job *part, int array, bool is_estimate)
{
    const struct mc_array *described = &part->launch->arrays[array];
    struct evaluation evaluation = {part, is_estimate, false};
    struct mc_span stack[described->step_count + 1], *top = stack;
    memset(stack, 0, sizeof stack);
    EACH_STEP (step, described)
        top = take_step(&evaluation, step, top);
    return evaluation.is_lost ? MC_EVERYWHERE : mc_shift(*top, part->regions[array].pointer);
}

/* Whether neighbours along that level touch neighbouring parts of the array. A random gather could
 * be cut too, but only into pieces of one iteration. */
static bool is_coherent(const struct mc_job *whole, int array, int level)
{
    struct mc_span box[whole->launch->level_count], all = whole->regions[array].span;
    mc_whole_box(whole->launch, box);
    long count = box[level].high, width = mc_divide_up(count, STRIPES), widest = 0;
    for (long start = 0; start < count; start += width) {
        box[level] = (struct mc_span){start, mc_min(start + width, count)};
        struct mc_job *stripe = mc_part_of(whole, box);
        widest = mc_max(widest, mc_length(mc_clip(mc_reach_of(stripe, array, true), all)));
        mc_free_part(stripe);
    }
    return widest <= mc_length(all) / 4 * 3;
}

/* Reading other arrays takes time, which only a large array is worth. */
bool mc_adopt_formula(const struct mc_job *part, int array, bool arrays_overlap)
{
    const struct mc_array *described = &part->launch->arrays[array];
    bool is_large =
        mc_length(part->regions[array].span) > mc_device_capacity(part->device) / SMALL_SHARE;
    EACH_STEP (step, described) {
        if (step->operation != MC_INT_AT && step->operation != MC_LONG_AT)
            continue;
        if (arrays_overlap || !is_large)
            return false;
        mc_claim(MC_HOST_READS, part->regions[step->value].span);
        mc_flush_transfers(MC_TO_HOST);
    }
    for (int level = 0; level < part->launch->level_count; level++)
        if (mc_formula_follows(part, array, level) && is_coherent(part, array, level))
            return true;
    return false;
}
