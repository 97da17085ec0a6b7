/* What running some code may do, through any depth of calls. That decides how far a guard may be
 * moved from its access: never past anything that launches. */
#ifndef ANALYSIS_HOST_REACH_H
#define ANALYSIS_HOST_REACH_H

#include "analysis/host/program.h"

enum reach {
    REACH_LAUNCH = 1,  /* Leave data on a device. */
    REACH_UNKNOWN = 2, /* Run unknown code. */
    REACH_THREADS = 4, /* Synchronise with another thread by an atomic operation. */
    REACH_CLOCK = 8,
    REACH_FLAG = 16, /* Store to a volatile flag, which another thread may be watching. */
    /* Any of these may touch everything. */
    REACH_ANYWHERE = REACH_LAUNCH | REACH_UNKNOWN | REACH_THREADS,
};

/* Sets the reach of each function, once its callers are known. */
void find_reaches(const struct host_program *program);

unsigned expr_reach(const struct host_program *program, const struct expr *expr);
unsigned stmt_reach(const struct host_program *program, const struct stmt *stmt);
unsigned lengths_reach(const struct host_program *program, const struct host_function *function);

/* Of the called function alone, without the arguments. */
unsigned callee_reach(const struct host_program *program, const struct expr *call);

/* Of a store to this lvalue. */
unsigned store_reach(const struct expr *lvalue);

#endif
