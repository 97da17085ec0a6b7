/* C's keywords and punctuators, with GNU's. */
#ifndef PARSER_SYNTAX_WORD_H
#define PARSER_SYNTAX_WORD_H

#include "lexer/lexer.h"

struct word {
    const char *text;
    int code;  /* The grammar's token. */
    int value; /* Which operator, qualifier, modifier or type word it is. */
};

/* For each token, the word that it is in this dialect, or null. */
const struct word **find_words(struct arena *arena, const struct tokens *tokens,
                               const struct host_dialect *dialect);

#endif
