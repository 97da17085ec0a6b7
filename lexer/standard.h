/* The pragma languages that mesicc reads: its own always, and the others under --from. */
#ifndef LEXER_STANDARD_H
#define LEXER_STANDARD_H

/* A set of them is their sum, and always holds STANDARD_MC. */
enum standard { STANDARD_MC = 0, STANDARD_OPENMP = 1, STANDARD_OPENACC = 2 };
enum { ALL_STANDARDS = STANDARD_OPENMP | STANDARD_OPENACC };

/* The word after `#pragma`: "mc", "omp" or "acc". */
const char *standard_word(enum standard standard);

/* Which of `standards` has the word that `text` starts with, or -1. */
int standard_named(const char *text, unsigned standards);

/* The same for a line of preprocessed text, or a TOKEN_PRAGMA's, that starts `#pragma omp`. */
int standard_of_pragma(const char *line, unsigned standards);

#endif
