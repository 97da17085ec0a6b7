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
#include "parser/parser.h"
#include "support/table.h"

/* What running some code may do, through any depth of calls. */
enum reach {
    REACH_LAUNCH = 1,  /* Leave data on a device. */
    REACH_UNKNOWN = 2, /* Run unknown code. */
    REACH_THREADS = 4, /* Synchronise with another thread by an atomic operation. */
    REACH_CLOCK = 8,
    REACH_FLAG = 16, /* Store to a volatile flag, which another thread may be watching. */
    /* Any of these may touch everything. */
    REACH_ANYWHERE = REACH_LAUNCH | REACH_UNKNOWN | REACH_THREADS,
};

/* A goto or a switch, as token indexes. A computed goto comes from -1. */
struct jump {
    int from, to;
};

struct host_function {
    const struct symbol *symbol;
    unsigned reach;
    /* Otherwise it holds no guards, and each call of it is guarded by what its body does. That is
     * so for what is called from a loop that launches nothing, which must pay no call. */
    bool guards_itself;
    bool is_called; /* By name, in this unit. */
    bool calls_itself;
    bool has_unknown_callers; /* Or calls that the host file does not rewrite. */
    bool runs_in_parallel_loop;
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
    struct table scopes;    /* Block to a table from each name to its first declaration there. */
    symbol_list pointed_to; /* Other files' functions whose address is taken here. */
    bool includes_mc_h;     /* Then any code, such as cuBLAS, may leave kept data on the device. */
};

const struct host_program *analyse_host_program(const struct unit *unit);

struct host_function *host_function(const struct host_program *program,
                                    const struct symbol *symbol);
struct callee find_callee(const struct host_program *program, const struct expr *call);
bool is_mc_h_function(const struct host_program *program, const struct symbol *symbol);
bool is_main_function(const struct symbol *function);
/* Among the block's own statements; or null. */
const struct stmt *first_declaration(const struct host_program *program, const struct stmt *block,
                                     const char *name);

/* Sets that of each function, once its callers are known. */
void find_reaches(const struct host_program *program);
unsigned expr_reach(const struct host_program *program, const struct expr *expr);
unsigned stmt_reach(const struct host_program *program, const struct stmt *stmt);
/* Of the called function alone, without the arguments. */
unsigned callee_reach(const struct host_program *program, const struct expr *call);

/* Of a store to this lvalue. */
unsigned store_reach(const struct expr *lvalue);

/* The lvalue that an assignment or an increment changes; null for any other expression. */
struct expr *changed_lvalue(const struct expr *expr);

/* Whether it declares a variable with a cleanup attribute. That function runs as unknown code. */
bool declares_cleanup(const struct stmt *stmt);

bool runs_once(const struct stmt *stmt); /* `do ... while (0)` */
bool is_parallel_loop(const struct stmt *stmt);
bool is_host_construct(const struct stmt *stmt); /* OpenMP that the host compiler runs. */

/* Whether some jump lands among these tokens from outside them. */
bool is_jumped_into(const struct host_function *function, struct token_range range);

/* Whether one set of guards in front covers it: a loop that launches nothing, an atomic statement,
 * which is rewritten as a whole, or an OpenMP construct that the host compiler runs. */
bool is_guarded_once(const struct host_program *program, const struct host_function *function,
                     const struct stmt *stmt);

#endif
