#include "lexer/standard.h"

#include "support/text.h"

#include <string.h>

const char *standard_word(enum standard standard)
{
    return standard == STANDARD_OPENMP ? "omp" : standard == STANDARD_OPENACC ? "acc" : "mc";
}

int standard_named(const char *text, unsigned standards)
{
    for (enum standard standard = STANDARD_MC; standard <= STANDARD_OPENACC; standard++) {
        const char *word = standard_word(standard);
        if ((standard & standards) == standard && starts_with(text, word) &&
            strchr(" \t\r\n\"", text[strlen(word)]))
            return (int)standard;
    }
    return -1;
}

int standard_of_pragma(const char *line, unsigned standards)
{
    static const char start[] = "#pragma ";
    return starts_with(line, start) ? standard_named(line + strlen(start), standards) : -1;
}
