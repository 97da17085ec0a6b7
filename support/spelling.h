/* Finds the word that the user meant, for "did you mean" in messages. */
#ifndef SUPPORT_SPELLING_H
#define SUPPORT_SPELLING_H

/* Of `count` candidates, the one that `word` most likely misspells. Null if none is close. */
const char *nearest_spelling(const char *word, const char *const *candidates, int count);

#endif
