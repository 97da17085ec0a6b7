/* A growing text that indents its own lines. Start one as `struct text out = {.arena = arena}`. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/arena.h"
#include "support/vec.h"

#include <stdbool.h>

struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
    int indent; /* In levels of four spaces. */
};

/* Appends bytes as they are, with no indentation. */
void text_append(struct text *text, const char *bytes, size_t length);

/* Appends formatted text, indenting each line that it starts. text_line also ends the line. */
void text_print(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_line(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Never null. Valid until the text grows. */
const char *text_string(const struct text *text);

const char *text_join(struct arena *arena, string_list parts, const char *between);

/* Appends the text, unless the list holds an equal one. */
void list_add_once(struct arena *arena, string_list *list, const char *text);

/* Any bytes as a C string literal, quotes included. */
const char *c_string_literal(struct arena *arena, const char *bytes, size_t length);
const char *quoted(struct arena *arena, const char *text); /* The same, or null for null. */

/* Any text made fit to stand inside a one-line C comment of either kind. */
const char *c_comment_text(struct arena *arena, const char *words);

bool starts_with(const char *text, const char *prefix);

/* Whether `word` is one of the space-separated `words`. */
bool is_one_of(const char *word, const char *words);

#endif
