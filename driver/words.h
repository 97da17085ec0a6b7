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

/* Whether `word` matches one of the shell patterns that follow it. */
#define MATCHES(word, ...) matches_any((word), (const char *const[]){__VA_ARGS__, NULL})

bool matches_any(const char *word, const char *const *patterns);
bool any_matches(string_list list, const char *pattern);

/* Whether a shell, make and nvcc all take the word literally, so that it needs no quoting. */
bool is_plain_word(const char *word);

/* Quoted where a shell would read them otherwise. */
const char *shell_word(struct arena *arena, const char *word);
const char *shell_line(struct arena *arena, string_list words);

#endif
