/* Compares runs of one launch from the same data.
 *
 * Two results agree if their bits do, or if they are floats within MC_LIBRARY_ULPS. Any other
 * difference is a *doubt*. The interpreter (machine.h) then runs the iterations that may have
 * written it, and says whether rounding or the order of atomic updates can explain it. So most
 * loops are checked at the speed of compiled code. None of this needs the runtime lock. */
#ifndef RT_CHECK_AUDIT_H
#define RT_CHECK_AUDIT_H

#include "rt/check/machine.h"

struct mc_audit {
    struct mc_survey survey;
    struct mc_machine machine;
    bool was_interpreted;      /* In full. */
    struct mc_ranges examined; /* The doubts for which it was last interpreted in part. */
    int more_ulps; /* Its user may allow floats this much more before they are in doubt. */
    /* For the run that is compared: the fewest threads that have shared a sum, or 0 if that is not
     * known, and how many teams of them there were. */
    long fewest_threads, teams;
    long excused_count; /* Differences that it could not judge. */
    /* Once results have been found not to agree. */
    struct mc_words element, expected, actual;
    double allowed; /* The most that rounding explains, or 0. */
};

/* Copies all that the launch may write. Returns null, and says why, if it cannot be audited. */
struct mc_audit *mc_open_audit(const struct mc_launch *launch, struct mc_words *reason);
void mc_close_audit(struct mc_audit *audit);

/* Interprets the whole loop, and ends the program if an access strays or if iterations race. */
void mc_search_for_faults(struct mc_audit *audit);

/* Each of these sets what later runs are compared with: what the program's memory now holds, or
 * what mc_search_for_faults has computed. */
void mc_keep_results(struct mc_audit *audit);
void mc_keep_interpreted_results(struct mc_audit *audit);

/* Puts back what the program's memory held when the audit was opened. */
void mc_restore_inputs(const struct mc_audit *audit);

/* Compares the program's memory with what was kept. It looks into the first `most_doubts`. */
bool mc_results_agree(struct mc_audit *audit, long most_doubts);

#endif
