/* From preprocessed text to the unit that is compiled. Under --from=openmp that takes two parses,
 * with codegen/openmp/ between them. */
#ifndef DRIVER_READING_H
#define DRIVER_READING_H

#include "driver/job.h"
#include "parser/parser.h"

struct reading {
    struct unit *unit;       /* Null after errors. */
    const char *explanation; /* For --explain: what became of the OpenMP constructs. */
    const char *epilogue;    /* For the end of the host file. */
    bool is_left_to_cc;      /* Under --from: mesicc cannot read this C file, and need not. */
    bool affects_regions;    /* The regions of other files must know what its functions need. */
};

struct reading read_unit(const struct job *job, struct diag *diag, const struct input *input,
                         const struct source *text);

#endif
