/* Small questions about the shape of host code, which need no analysis. */
#ifndef ANALYSIS_HOST_SYNTAX_H
#define ANALYSIS_HOST_SYNTAX_H

#include "parser/parser.h"

bool is_main_function(const struct symbol *function);

/* The lvalue that an assignment or an increment changes; null for any other expression. */
struct expr *changed_lvalue(const struct expr *expr);

/* Whether it declares a variable with a cleanup attribute. That function runs as unknown code. */
bool declares_cleanup(const struct stmt *stmt);

bool runs_once(const struct stmt *stmt); /* `do ... while (0)` */
bool is_parallel_loop(const struct stmt *stmt);
bool is_host_construct(const struct stmt *stmt); /* OpenMP that the host compiler runs. */

/* Whether the name stands anywhere in the unit, its headers included. */
bool unit_mentions(const struct unit *unit, const char *name);

/* Whether an integer's value or its type shows that, even as a pointer's offset. */
bool is_never_negative(const struct expr *count);

/* The variable lengths in the types of a function's parameters, which it evaluates on entry. */
expr_list parameter_lengths(struct arena *arena, const struct symbol *function);

#endif
