/* Copies a source to an output, leaving parts out and putting new text in, with a `#line` mark
 * wherever the next line would otherwise get a wrong number. */
#ifndef CODEGEN_HOST_REWRITE_SPLICE_H
#define CODEGEN_HOST_REWRITE_SPLICE_H

#include "support/source.h"
#include "support/text.h"

#include <stdbool.h>

/* How new text is indented. */
struct layout {
    int anchor;     /* A byte of the source's line whose indentation it starts from. */
    int depth;      /* The blocks that it has opened. */
    int shift;      /* Columns added to the own indentation of the latest statement's lines. */
    bool continues; /* The latest line did not end a statement. */
};

struct splice {
    struct text *out;
    const char *source;
    int at;           /* The next byte of the source. */
    struct loc place; /* What the C compiler should take that byte's file and line to be. */
    bool needs_mark;  /* Without one, the C compiler would not think so. */
    const struct source *named; /* By the last mark, if nothing since may have named another. */
    bool has_own_marks;         /* The text that is being inserted holds `#line` marks. */
    /* Preprocessed text is made fit to be preprocessed again: it loses its definitions. */
    bool is_preprocessed;
    bool drops_openmp;
    bool marks_new_lines; /* Without marks they take the numbers of the lines that follow. */
    struct layout layout;
};

void splice_copy(struct splice *splice, int end);
void splice_skip(struct splice *splice, int end);

/* Its lines are indented from the source's line at the byte `anchor`. Null is no text. */
void splice_insert(struct splice *splice, const char *text, int anchor);

/* Whether the output ends with a whole line of new text. */
bool splice_is_between_new_lines(const struct splice *splice);

/* Whether the source has only white space from its next byte to `end`. */
bool splice_is_blank(const struct splice *splice, int end);

#endif
