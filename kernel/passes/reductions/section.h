/* Reductions over array sections: the body's updates go to a copy of the section, as the plan
 * says. Copies are interleaved, so threads that update one element touch neighbouring words. */
#ifndef KERNEL_PASSES_REDUCTIONS_SECTION_H
#define KERNEL_PASSES_REDUCTIONS_SECTION_H

#include "kernel/passes/copy.h"

/* Where the updates of a reduced section go. */
struct section {
    const struct ir_reduction *reduction;
    enum section_method method;
    /* All the copies, and this thread's: element e of that is own[e * pitch]. */
    const struct ir_expr *copies, *own, *pitch;
};

/* Sets up the section's copies, where its method has any. */
void begin_section(struct builder *builder, ir_block *out, struct section *section);
/* Returns the scratch memory that the combine kernel must join, or null. */
const struct ir_expr *end_section(struct builder *builder, ir_block *out,
                                  const struct section *section);

/* An element of the user's array, counted from the section's first. */
const struct ir_expr *reduced_element(const struct builder *builder,
                                      const struct ir_reduction *reduction,
                                      const struct ir_expr *element);
/* What a place in a reduced section is in the kernel, or null. */
const struct ir_expr *section_place(struct copy *copy, const struct ir_expr *place);
/* True if the statement updates a section, and has been appended as an atomic. */
bool build_section_update(struct copy *copy, const struct ir_stmt *stmt, ir_block *out);

#endif
