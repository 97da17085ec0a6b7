/* The interpreter of a loop's replay (rt/mc_replay.h): the serial loop, with every access watched.
 *
 * It finds accesses that stray and iterations that meet, and marks each float that it stores with
 * an error bound (rounding.h). Integers have none. Where rounding or the order of atomic updates
 * could change one, or tip a test, the iteration is *unsettled*: a device may take another path
 * through it, so all that it might write is excused from comparison. */
#ifndef RT_CHECK_MACHINE_H
#define RT_CHECK_MACHINE_H

#include "rt/check/names.h"

/* An access that stopped the machine. */
struct mc_sighting {
    const struct mc_origin *origin; /* Null for a pointer that has none. */
    long address, size;
    int site;
    bool writes;
    struct mc_words iteration; /* As in "i = 3, j = 5". */
};

enum mc_outcome {
    MC_RAN_THROUGH,
    MC_STRAYED,
    MC_MET,   /* The access meets an earlier iteration: that is `other`. */
    MC_FOUND, /* The access is the one that was sought. */
};

/* An annotated loop inside the body, while it runs. */
struct mc_fork {
    const struct mc_replay_step *step;
    long start, branch; /* The times at which its first iteration began, and its current one. */
};

/* A use of one grain. */
struct mc_visit {
    long time, address;
    bool writes;
};

struct mc_machine {
    struct mc_survey *survey;
    /* What it is asked to do. */
    bool finds_races;
    const struct mc_ranges *only; /* Or null. It runs just the iterations that may write these. */
    struct mc_visit sought;       /* Or zeros. */

    /* What it finds. */
    enum mc_outcome outcome;
    struct mc_sighting sighting;
    struct mc_visit other;
    struct mc_ranges *excused; /* For each array, in bytes from its pointer or a row's. */
    long most_terms;           /* That one iteration has added to sums of floats. */

    /* Its state. */
    struct mc_datum *registers;
    long *counters; /* One for each parallel loop. */
    long iterations, terms;
    long now, began; /* Time moves on with each iteration of any annotated loop. It starts at 1. */
    MC_LIST(struct mc_fork) forks;
    bool is_unsettled;
    bool may_hold_lock; /* The iteration may be ordered after others by an atomic access. */
};

/* Runs the loop on fresh copies of the survey's zones. */
void mc_run_machine(struct mc_machine *machine);
void mc_free_machine(struct mc_machine *machine);

/* ---- access.c. Each does a step, and returns false if that stops the machine. */

bool mc_do_get(struct mc_machine *machine, const struct mc_replay_step *step);
bool mc_do_put(struct mc_machine *machine, const struct mc_replay_step *step);
bool mc_do_copy(struct mc_machine *machine, const struct mc_replay_step *step);

static inline long mc_element_address(const struct mc_datum *registers,
                                      const struct mc_replay_step *step)
{
    return mc_plus(registers[step->a].integer,
                   mc_times(registers[step->b].integer, mc_size_of(step->type)));
}

static inline bool mc_may_reach(const struct mc_origin *origin, long address, long size)
{
    return origin && address >= origin->reached.low && address <= origin->reached.high - size;
}

/* ---- faults.c */

/* Describes where the machine stopped, which may take another run, and ends the program. */
_Noreturn void mc_report_fault(struct mc_machine *machine);

#endif
