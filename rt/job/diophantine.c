#include "rt/job/diophantine.h"

#include <stdlib.h>

/* No term or target may pass this, so that their sums cannot overflow. */
#define LIMIT (1L << 56)

/* The values first, first + step, ... that an unknown may still take. */
struct candidates {
    long first, step, count;
};

static bool is_within_limit(__int128 value)
{
    return value > -LIMIT && value < LIMIT;
}

void mc_add_term(struct mc_equation *equation, long coefficient, long low, long high)
{
    __int128 least = (__int128)coefficient * (coefficient < 0 ? high : low);
    __int128 reach = (__int128)coefficient * ((__int128)high - low);
    if (!is_within_limit(equation->target - least) || !is_within_limit(reach) ||
        equation->count == MC_MAX_TERMS) {
        equation->is_too_large = true;
        return;
    }
    equation->target -= (long)least;
    if (reach != 0)
        equation->terms[equation->count++] = (struct mc_term){labs(coefficient), high - low};
}

long mc_gcd(long a, long b)
{
    while (b) {
        long rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The x in [0, modulus) with a * x = 1, for an `a` that is prime to the modulus. */
static long inverse(long a, long modulus)
{
    long x = 1, next_x = 0;
    for (long b = modulus; b;) {
        long quotient = a / b, rest = a % b, older = x;
        a = b;
        b = rest;
        x = next_x;
        next_x = older - quotient * next_x;
    }
    return x < 0 ? x + modulus : x;
}

/* Joins terms that together take every multiple of the smaller coefficient, as the two indices of
 * whole rows do. Returns how many are left. */
static int merge(struct mc_term *terms, int count)
{
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && terms[j - 1].coefficient > terms[j].coefficient; j--) {
            struct mc_term swapped = terms[j];
            terms[j] = terms[j - 1];
            terms[j - 1] = swapped;
        }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int into = 0;
        while (into < kept &&
               (terms[i].coefficient % terms[into].coefficient != 0 ||
                terms[i].coefficient / terms[into].coefficient > terms[into].most + 1))
            into++;
        if (into < kept)
            terms[into].most += terms[i].coefficient / terms[into].coefficient * terms[i].most;
        else
            terms[kept++] = terms[i];
    }
    return kept;
}

/* The values of one unknown that leave the other terms a target within their reach and divisible
 * by their common divisor. With one other term or none, each of them is a solution. */
static struct candidates candidates_of(const struct mc_term *terms, int count, int index,
                                       long target)
{
    long reach = 0, divisor = 0, coefficient = terms[index].coefficient;
    for (int i = 0; i < count; i++)
        if (i != index) {
            reach += terms[i].coefficient * terms[i].most;
            divisor = mc_gcd(terms[i].coefficient, divisor);
        }
    long first = mc_max(0, mc_divide_up(target - reach, coefficient));
    long last = mc_min(terms[index].most, mc_divide_down(target, coefficient));
    long common = mc_gcd(coefficient, divisor);
    if (first > last || target % common != 0)
        return (struct candidates){0};
    long step = mc_max(divisor / common, 1);
    if (step > 1) {
        long residue =
            (long)((__int128)(target / common) * inverse(coefficient / common, step) % step);
        first += ((residue - first) % step + step) % step;
    }
    return (struct candidates){first, step, first > last ? 0 : (last - first) / step + 1};
}

/* Tries each value of the unknown that has the fewest. It reorders the terms. */
static enum mc_solvability search(struct mc_term *terms, int count, long target, long *work)
{
    if (count == 0)
        return target == 0 ? MC_YES : MC_NO;
    if (--*work < 0)
        return MC_GAVE_UP;
    int chosen = 0;
    struct candidates fewest = candidates_of(terms, count, 0, target);
    for (int i = 1; i < count && fewest.count > 1; i++) {
        struct candidates these = candidates_of(terms, count, i, target);
        if (these.count < fewest.count) {
            fewest = these;
            chosen = i;
        }
    }
    struct mc_term fixed = terms[chosen];
    terms[chosen] = terms[count - 1];
    terms[count - 1] = fixed;
    for (long i = 0; i < fewest.count; i++) {
        long rest = target - fixed.coefficient * (fewest.first + i * fewest.step);
        enum mc_solvability answer = search(terms, count - 1, rest, work);
        if (answer != MC_NO)
            return answer;
    }
    return MC_NO;
}

enum mc_solvability mc_solve_equation(const struct mc_equation *equation, long *work)
{
    if (equation->is_too_large)
        return MC_GAVE_UP;
    struct mc_term terms[MC_MAX_TERMS];
    for (int i = 0; i < equation->count; i++)
        terms[i] = equation->terms[i];
    return search(terms, merge(terms, equation->count), equation->target, work);
}
