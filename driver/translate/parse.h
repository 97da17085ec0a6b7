/* From preprocessed text to the unit that is compiled. Under --from=openmp that takes two parses,
 * with codegen/openmp/ between them. */
#ifndef DRIVER_TRANSLATE_PARSE_H
#define DRIVER_TRANSLATE_PARSE_H

#include "driver/job.h"
#include "parser/parser.h"

struct parsed_source {
    struct unit *unit;       /* Null after errors. */
    const char *explanation; /* For --explain: what became of the OpenMP constructs. */
    const char *epilogue;    /* For the end of the host file. */
    bool is_left_to_cc;      /* Under --from: mesicc cannot read this C file, and need not. */
    bool affects_regions;    /* The regions of other files must know what its functions need. */
};

struct parsed_source parse_source(const struct job *job, struct diag *diag,
                                  const struct input *input, const struct source *text);

#endif
