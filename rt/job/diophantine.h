/* Whether a linear equation has a solution in bounded integers. The question is NP-complete, but
 * those that arrays raise are settled in a few steps by bounds and common divisors. */
#ifndef RT_JOB_DIOPHANTINE_H
#define RT_JOB_DIOPHANTINE_H

#include "rt/support/base.h"

enum { MC_MAX_TERMS = 32 };

/* coefficient * x, for some x in [0, most]. The coefficient is positive. */
struct mc_term {
    long coefficient, most;
};

/* The terms must add up to `target`. A zeroed equation is 0 = 0. */
struct mc_equation {
    struct mc_term terms[MC_MAX_TERMS];
    int count;
    long target;
    bool is_too_large;
};

/* Adds coefficient * x to the left side, for a new x in [low, high], which is not empty. */
void mc_add_term(struct mc_equation *equation, long coefficient, long low, long high);

enum mc_solvability { MC_NO, MC_YES, MC_GAVE_UP };

/* Takes its steps out of `*work`, and gives up when none are left. */
enum mc_solvability mc_solve_equation(const struct mc_equation *equation, long *work);

long mc_gcd(long a, long b); /* Of two numbers that are not negative. */

#endif
