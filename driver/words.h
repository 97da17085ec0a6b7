/* Lists of words, from which commands are built. */
#ifndef DRIVER_WORDS_H
#define DRIVER_WORDS_H

#include "support/vec.h"

#include <stdbool.h>

/* Appends the words that follow `list`. */
#define PUSH_WORDS(arena, list, ...) \
    push_words((arena), (list), (const char *const[]){__VA_ARGS__, NULL})

void push_words(struct arena *arena, string_list *list, const char *const *words);
void push_list(struct arena *arena, string_list *list, string_list more);
bool has_word(string_list list, const char *word);

/* Whether `word` fits one of the shell patterns that follow it. */
#define FITS(word, ...) fits((word), (const char *const[]){__VA_ARGS__, NULL})

bool fits(const char *word, const char *const *patterns);
bool any_fits(string_list list, const char *pattern);

/* Whether it means itself to a shell, to make and to nvcc. */
bool is_plain_word(const char *word);

/* Quoted where a shell would read them otherwise. */
const char *shell_word(struct arena *arena, const char *word);
const char *shell_line(struct arena *arena, string_list words);

#endif
