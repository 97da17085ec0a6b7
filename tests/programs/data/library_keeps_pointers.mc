// The C library goes on using a buffer in later calls that are not given it.
#include <stdio.h>
#include <string.h>

static char words[64], stream[64];

static void shift(char *text, int from)
{
#pragma mc parallel for
    for (int i = from; i < 40; i++)
        text[i] = i % 5 == 4 ? ' ' : text[i] ? text[i] + 1 : 'a' + i % 7;
}

int main(void)
{
    shift(words, 0);
    puts(strtok(words, " "));
    shift(words, 5);
    puts(strtok(NULL, " "));

    FILE *file = fmemopen(stream, 40, "r");
    if (!file || setvbuf(file, NULL, _IONBF, 0))
        return 1;
    for (int round = 0; round < 3; round++) {
        shift(stream, 0);
        printf("%c\n", fgetc(file));
    }
    return fclose(file);
}
