/* Finds memory that each thread of a team has for itself, and that a loop may reach through a
 * pointer. Iterations may use it as working space, and would share it if one thread launched them
 * all. No clause can make it private, so its team must stay. */
#ifndef ANALYSIS_OPENMP_THREAD_MEMORY_H
#define ANALYSIS_OPENMP_THREAD_MEMORY_H

#include "parser/directive.h"

/* Whether the call allocates, or is of another file's function that returns a pointer. */
bool may_allocate(const struct expr *call);

/* The variable of one thread of `team` that the pointer points into, or null. A null team
 * stands for a called function, all of whose locals are one thread's. */
const struct symbol *thread_memory_at(const struct directive *team, const struct expr *pointer);

#endif
