/* Which OpenMP constructs mesicc takes over, and which stay with the host compiler.
 *
 * A correct OpenMP program gives its result on one thread, so a team may be replaced by the thread
 * that meets it, which then launches the team's loops. That fails only where code counts on the
 * team that it asked for: by thread numbers, per-thread variables, or hand-made synchronisation.
 * Such a team stays, with all that it holds. So does one with no loop to launch. */
#ifndef ANALYSIS_OPENMP_TEAMS_H
#define ANALYSIS_OPENMP_TEAMS_H

#include "parser/omp_construct.h"
#include "parser/parser.h"
#include "support/table.h"

/* Something that needs the real team. */
struct team_need {
    const char *what; /* As in "a critical section". Null if there is none. */
    struct loc loc;
};

/* What some code, with all that it calls, asks of the team that is there when it starts. */
struct team_use {
    struct team_need need;
    struct team_need if_repeated; /* It matters only where every thread runs the code. */
    bool has_loop;
    bool has_orphans;     /* A function that it calls may hold constructs that bind to the team. */
    symbol_list external; /* Functions of other files that it may call. */
};

enum fate {
    FATE_KEPT,  /* The host compiler's OpenMP runs it. */
    FATE_TAKEN, /* One thread runs it, and launches its loops. */
    /* Both versions are written. The host compiler's runs where the construct is met by a real
     * team, or where one of `use.external` turns out to need one. */
    FATE_BOTH,
    FATE_PLAIN, /* A `simd` or `loop` that is not worth a launch: it becomes a plain loop. */
};

/* For a construct that lies in no other. Those inside share its fate. */
struct team_choice {
    const struct directive *directive;
    enum fate fate;
    struct team_use use;
    /* Calls of omp_get_num_threads whose value other code may use to size per-thread data. They
     * must give the size that the team would have had. */
    expr_list size_calls;
};

struct team_function {
    const struct symbol *symbol;
    struct team_use use;
    bool runs_in_loop; /* A parallel loop of this unit may call it. */
};

struct teams {
    VEC(struct team_choice) choices; /* In order. */
    VEC(struct team_function) functions;
};

struct teams choose_teams(const struct unit *unit);

/* What the code needs, given that every thread of the team runs it. */
struct team_need team_need_of(const struct team_use *use);

#endif
