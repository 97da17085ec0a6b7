/* The threads' own copies of a nest's indices, private variables and reductions. */
#ifndef CODEGEN_HOST_CPU_LOOP_COPIES_H
#define CODEGEN_HOST_CPU_LOOP_COPIES_H

#include "analysis/nest.h"
#include "codegen/host/rewrite.h"

/* Statements for five places. All but the first and the last may use `mc_thread`. */
struct copies {
    struct text before; /* Before the threads start. */
    struct text enter;  /* As a thread starts. */
    struct text merge;  /* As it ends, for one thread at a time, in order. */
    struct text leave;  /* After that. */
    struct text after;  /* When all have ended. */
};

/* Also edits the body, where it must note an assignment or name a copy on the heap. Those edits
 * use `mc_part`, the iterations that the thread is running. */
struct copies write_copies(struct rewrite *rewrite, const struct unit *unit,
                           const struct nest *nest);

#endif
