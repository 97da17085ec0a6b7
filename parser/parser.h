/* The front end's entry: preprocessed C in, a typed tree out. */
#ifndef PARSER_PARSER_H
#define PARSER_PARSER_H

#include "parser/ast.h"
#include "parser/directive.h"
#include "support/diag.h"

/* A loop of another standard's that was found unfit to run in parallel. */
struct serial_loop {
    struct loc loc;
    const char *reason;
    const struct stmt *profiled; /* The loop, if it has a pragma and the host runs it; or null. */
};

struct unit {
    struct arena *arena;
    struct diag *diag;
    struct tokens tokens;
    symbol_list functions; /* Those with a body, in order. */
    symbol_list globals;   /* Variables with linkage, in order of first declaration. */
    VEC(struct directive *) parallel_loops; /* In order, nested ones too. */
    VEC(struct directive *) constructs; /* Each DIRECTIVE_REGION and DIRECTIVE_ALONE, in order. */
    VEC(struct serial_loop) serial_loops;
};

/* `preprocessed` is the output of `cc -E -dD -x c FILE` with the user's own options, and without
 * -P or -C. It must outlive the unit, and have a zero after its `length` bytes. The definitions
 * that -dD keeps are used to expand the macros in pragmas. The files that its line markers name are
 * read again, so the working folder must be the same. Returns null after reporting errors. */
struct unit *parse_unit(struct arena *arena, struct diag *diag, const char *preprocessed,
                        size_t length, unsigned standards);

/* Whether the same text holds a pragma of one of `standards`. Much cheaper than parsing it. */
bool has_pragma(const char *preprocessed, size_t length, unsigned standards);

/* The function whose definition holds the token, or null. */
struct symbol *function_around(const struct unit *unit, int token);

/* The expression as one line of C that means the same in the same scope. */
const char *expr_text(const struct unit *unit, const struct expr *expr);

#endif
