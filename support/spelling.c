#include "support/spelling.h"

#include "support/integer.h"

#include <string.h>

enum { LONGEST_WORD = 63 }; /* Longer words are compared by this many of their bytes. */

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = (int)min_of(min_of(cost[i - 1][j], cost[i][j - 1]) + 1,
                                     cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = (int)min_of(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

const char *nearest_spelling(const char *word, const char *const *candidates, int count)
{
    int length = (int)strnlen(word, LONGEST_WORD);
    const char *nearest = NULL;
    int least = (length + 1) / 3 + 1; /* About one slip in three letters is still a slip. */
    for (int i = 0; i < count; i++) {
        int distance =
            edit_distance(word, length, candidates[i], (int)strnlen(candidates[i], LONGEST_WORD));
        if (distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}
