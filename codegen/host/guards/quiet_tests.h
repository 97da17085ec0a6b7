/* The run-time tests under which guards in front of a loop are enough (quiet_loops.h).
 *
 * The loop's effects are found as if its outside calls launched nothing and stored nothing. Each
 * assumption that the guards rely on then becomes a test of what the callees say of themselves. */
#ifndef CODEGEN_HOST_GUARDS_QUIET_TESTS_H
#define CODEGEN_HOST_GUARDS_QUIET_TESTS_H

#include "analysis/host/effects.h"
#include "codegen/host/guards/twins.h"

struct quiet_loop {
    struct arena *arena;
    const struct host_program *program;
    struct twins *twins;
    const struct symbol *function;
    const struct stmt *stmt;
    bool is_copied; /* A copy without guards will run, and so will the twins of its helpers. */

    const struct symbol *surveyed; /* That function, or a helper whose twin it calls. */
    struct table helpers;
    unsigned own_reach;   /* Without its outside calls. */
    bool is_unique;       /* It holds something of which there cannot be two, like a label. */
    bool has_jumps;       /* So no call is sure to be made. */
    bool has_late_helper; /* One that calls outside, and has no wary twin. */

    struct effects effects;
    string_list tests;      /* For the guards in front to do. */
    string_list bare_tests; /* For no call to need a guard either. */
};

/* Fills in a loop that has its `twins`, `stmt` and `is_copied`. Returns whether guards in front can
 * cover it, given quiet callees. */
bool analyse_quiet_loop(struct quiet_loop *loop, const struct host_function *function);

/* Whether every trip makes the call. */
bool is_sure_call(const struct quiet_loop *loop, const struct outside_call *call);

/* A test that no outside callee has any of these manners. */
const char *no_callee_is(const struct quiet_loop *loop, const char *manners);

#endif
