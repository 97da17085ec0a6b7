// The C library goes on using a buffer in later calls that are not given it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char words[64], stream[64], other[64], *texts[] = {other};

static void shift(char *text, int from)
{
#pragma mc parallel for
    for (int i = from; i < 40; i++)
        text[i] = i % 5 == 4 ? ' ' : text[i] ? text[i] + 1 : 'a' + i % 7;
}

static int compare(const void *first, const void *second)
{
    return *(const char *)first - *(const char *)second;
}

// The loop also runs unknown code, so no guard in front of it names the buffer.
static void lend_beside_unknown_code(void)
{
    shift(other, 0);
    for (int i = 0; i < 1; i++) {
        qsort(other, 3, 1, compare);
        puts(strtok(texts[i], " "));
    }
    shift(other, 5);
    puts(strtok(NULL, " "));
}

// Each flush stores the stream's size, which the next subscript uses.
static void subscript_by_size_of_stream(void)
{
    static int squares[4000];
    char *text;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return;
#pragma mc parallel for
    for (int i = 0; i < 4000; i++)
        squares[i] = i * i;
    for (int i = 0; i < 3; i++) {
        fprintf(file, "%1000d", i);
        fflush(file);
        printf("%d\n", squares[size]);
    }
    fclose(file);
    free(text);
}

int main(void)
{
    subscript_by_size_of_stream();
    shift(words, 0);
    puts(strtok(words, " "));
    shift(words, 5);
    puts(strtok(NULL, " "));
    lend_beside_unknown_code();

    FILE *file = fmemopen(stream, 40, "r");
    if (!file || setvbuf(file, NULL, _IONBF, 0))
        return 1;
    for (int round = 0; round < 3; round++) {
        shift(stream, 0);
        printf("%c\n", fgetc(file));
    }
    return fclose(file);
}
