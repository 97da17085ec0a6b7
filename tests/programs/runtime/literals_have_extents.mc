// String literals can be searched to their ends, alone and in a table.
#include <stdio.h>

static void measure(int n, const char **words, const char *digits, int *result)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        int length = 0;
        while (words[i][length])
            length++;
        result[i] = 100 * length + digits[length * length % 10];
    }
}

int main(void)
{
    const char *words[] = {"a", "", "longer", "the longest of them"};
    int result[4];
    measure(4, words, "0123456789", result);
    printf("%d %d %d %d\n", result[0], result[1], result[2], result[3]);
}
