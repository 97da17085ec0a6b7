/* A unit as host code: who calls whom, what may launch, and which variables a device may hold.
 *
 * All of data movement rests on one rule. Data is on a device only while code that mesicc compiled
 * is running: everything comes home before unknown code is called or returned to. So unknown code
 * leaves nothing behind, and a guard holds until this thread next reaches something that launches.
 * Another thread's launches matter only once it has synchronised, and by then it has brought
 * everything home. */
#ifndef ANALYSIS_HOST_PROGRAM_H
#define ANALYSIS_HOST_PROGRAM_H

#include "analysis/host/library.h"
#include "analysis/host/mpi.h"
#include "analysis/host/strays.h"
#include "analysis/host/syntax.h"
#include "parser/parser.h"
#include "parser/walk.h"
#include "support/table.h"

/* A goto or a switch, as token indexes. A computed goto comes from -1. */
struct jump {
    int from, to;
};

struct host_function {
    const struct symbol *symbol;
    unsigned reach;     /* enum reach, of reach.h */
    bool guards_itself; /* If not, its callers guard it: see guarding.h. */
    bool is_called;     /* By name, in this unit. */
    bool calls_itself;
    bool has_unknown_callers; /* Or calls that the host file does not rewrite. */
    bool runs_in_parallel_loop;
    expr_list lengths; /* Its parameter_lengths. */
    VEC(struct jump) jumps;
    VEC(struct host_function *) callers;
};

enum callee_kind {
    CALLEE_DEFINED,  /* Its body is here. */
    CALLEE_LIBRARY,  /* See library.h. */
    CALLEE_MPI,      /* See mpi.h. */
    CALLEE_EXTERNAL, /* Only the linker knows whether mesicc compiled it. */
    CALLEE_POINTER,  /* Only the running program knows. */
    CALLEE_UNKNOWN,
};

struct callee {
    enum callee_kind kind;
    const struct symbol *symbol; /* Null for a call through a pointer. */
    struct host_function *function;
    const struct library_function *library;
    const struct mpi_function *mpi;
};

struct host_program {
    const struct unit *unit;
    struct table functions; /* Symbol to host_function. */
    struct table library;   /* Symbol to library_function. */
    struct table mpi;       /* Symbol to mpi_function, */
    symbol_list mpi_called; /* and those symbols in order. */
    struct table assigned;  /* Variables that are, in whole or part, the target of an assignment. */
    struct table escaping;  /* See escape.h. */
    struct table scopes, enumerators; /* See scopes.h. */
    symbol_list pointed_to;           /* Other files' functions whose address is taken here. */
    struct strays strays;
    /* If so, any code, such as cuBLAS, may leave kept data on the device. */
    bool includes_mc_h;
};

const struct host_program *analyse_host_program(const struct unit *unit);

struct host_function *host_function(const struct host_program *program,
                                    const struct symbol *symbol);
struct callee find_callee(const struct host_program *program, const struct expr *call);
bool is_mc_h_function(const struct host_program *program, const struct symbol *symbol);

/* Visits all that a call evaluates: the lengths of the parameters, and the body. */
void walk_function(const struct visitor *visitor, const struct host_function *function);

/* False for a function that nothing calls. The host file leaves it unedited. */
bool may_run(const struct host_function *function);

/* Whether some jump lands among these tokens from outside them. */
bool is_jumped_into(const struct host_function *function, struct token_range range);

#endif
