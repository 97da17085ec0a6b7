/* The first access, in iteration t, meets the second, in iteration u, where a linear equation in t,
 * u, the inner counters and the two byte positions holds. t and u differ if they agree down to some
 * level, and one is ahead there. */
#include "rt/job/conflict.h"

#include "rt/job/diophantine.h"

/* The steps that a search may take. Real arrays need a few; the limit bounds a launch's delay. */
enum { WORK = 4096 };

/* The two strides of a level, with the signs that they have in the equation. */
struct pair {
    long behind, ahead;
};

static long stride_of(const struct mc_access *access, int level)
{
    return access->level_strides ? access->level_strides[level] : 0;
}

static void add_inner(struct mc_equation *equation, const struct mc_access *access, int sign)
{
    mc_add_term(equation, sign, access->offset, access->offset + access->size - 1);
    for (int i = 0; i < access->inner_count; i++)
        if (access->inner[i].count > 1)
            mc_add_term(equation, sign * access->inner[i].stride, 0, access->inner[i].count - 1);
}

static enum mc_solvability either(enum mc_solvability a, enum mc_solvability b)
{
    return a == MC_YES || b == MC_NO ? a : b;
}

/* Solves `rest` with two more unknowns, low <= behind < ahead <= high. That triangle is a square
 * and two smaller triangles, and it is skipped if the square around it has no solution. */
static enum mc_solvability solve_ordered(const struct mc_equation *rest, struct pair strides,
                                         long low, long high, long *work)
{
    if (low >= high)
        return MC_NO;
    struct mc_equation equation = *rest;
    mc_add_term(&equation, strides.behind + strides.ahead, low, high - 1);
    mc_add_term(&equation, strides.ahead, 1, high - low);
    enum mc_solvability answer = mc_solve_equation(&equation, work);
    if (answer != MC_YES || strides.behind + strides.ahead == 0)
        return answer;

    long middle = low + (high - low) / 2;
    equation = *rest;
    mc_add_term(&equation, strides.behind, low, middle);
    mc_add_term(&equation, strides.ahead, middle + 1, high);
    answer = mc_solve_equation(&equation, work);
    if (answer == MC_NO)
        answer = solve_ordered(rest, strides, low, middle, work);
    return answer == MC_NO ? solve_ordered(rest, strides, middle + 1, high, work) : answer;
}

static void add_free_levels(struct mc_equation *equation, const struct mc_level *levels, int from,
                            int to, const struct mc_access *first, const struct mc_access *second)
{
    for (int l = from; l < to; l++)
        if (levels[l].count > 1) {
            mc_add_term(equation, stride_of(first, l), 0, levels[l].count - 1);
            mc_add_term(equation, -stride_of(second, l), 0, levels[l].count - 1);
        }
}

enum mc_conflict mc_compare_accesses(const struct mc_level *levels, int level_count,
                                     const struct mc_access *first, const struct mc_access *second,
                                     long distance)
{
    long work = WORK;
    struct mc_equation agreed = {.target = distance};
    add_inner(&agreed, first, 1);
    add_inner(&agreed, second, -1);

    struct mc_equation equation = agreed;
    add_free_levels(&equation, levels, 0, level_count, first, second);
    if (mc_solve_equation(&equation, &work) == MC_NO)
        return MC_APART;
    if (equation.is_too_large)
        return MC_UNDECIDED;

    enum mc_solvability across = MC_NO;
    for (int l = 0; l < level_count && across != MC_YES; l++) {
        long last = levels[l].count - 1, a = stride_of(first, l), b = stride_of(second, l);
        if (last == 0)
            continue;
        work = WORK;
        equation = agreed;
        add_free_levels(&equation, levels, l + 1, level_count, first, second);
        across = either(across, solve_ordered(&equation, (struct pair){a, -b}, 0, last, &work));
        across = either(across, solve_ordered(&equation, (struct pair){-b, a}, 0, last, &work));
        mc_add_term(&agreed, a - b, 0, last);
    }
    if (across == MC_NO)
        return MC_WITHIN_ITERATIONS;
    return across == MC_YES ? MC_ACROSS_ITERATIONS : MC_UNDECIDED;
}
