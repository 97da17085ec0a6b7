/* Code without guards, for a host loop that has been guarded in front (quiet_loops.h).
 *
 * A helper that such a loop calls may hold guards of its own, because other callers need them. The
 * loop then calls a twin of it, which stands straight after the helper. */
#ifndef CODEGEN_HOST_GUARDS_TWINS_H
#define CODEGEN_HOST_GUARDS_TWINS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

enum caution {
    BARE, /* Every call of another file has been prepared for. */
    WARY, /* Such calls are guarded, and set `*mc_left` once unknown code has run. */
    CAUTIONS
};

struct twins {
    const struct host_program *program;
    struct rewrite *rewrite;
    struct rewrite *unguarded;       /* The same, before any guard was written. */
    struct table first_declarations; /* From a function's name to a token. */
    symbol_list wanted[CAUTIONS];
};

/* Call it before any guard is written. */
struct twins twins_new(const struct host_program *program, struct rewrite *rewrite);

/* Whether a copy of `caller`'s code would call a twin of this function. */
bool has_twin(const struct twins *twins, const struct host_function *function,
              const struct symbol *caller);

/* Otherwise only its BARE twin can be declared in time. */
bool is_defined_before(const struct symbol *function, const struct symbol *caller);

/* Edits the calls in a copy that is being made from `twins->unguarded`. */
struct call_editor {
    struct twins *twins;
    const struct symbol *caller;
    enum caution caution;
    struct table settled; /* Calls that need no edit, or have had it. */
};

void edit_calls_in_stmt(struct call_editor *editor, const struct stmt *stmt);
void edit_calls_in_expr(struct call_editor *editor, const struct expr *expr);

/* Defines those that the copies call. */
void write_twins(struct twins *twins);

#endif
