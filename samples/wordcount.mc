// Counts the lines, words and bytes of a text file, as `LC_ALL=C wc` does. Usage: wordcount FILE
// A word is a run of bytes between spaces, as in POSIX. Some versions of wc, such as GNU's 9.1,
// leave out those that have no printable ASCII in them, such as a dash in UTF-8.
//
// The file is mapped, not read, and may be larger than the device's memory: it then streams through
// in pieces. Try MC_DEVICE_MEM=16M MC_PROFILE=1.
//
// For the test suite:
// ARGS: /usr/include/stdio.h
// MEMORY: 8K
// OCLGRIND
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_space(unsigned char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: wordcount FILE\n", stderr);
        return 2;
    }
    struct stat status;
    int file = open(argv[1], O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0) {
        perror(argv[1]);
        return 1;
    }
    // The files of /proc claim to be regular and empty.
    char first;
    if (!S_ISREG(status.st_mode) || (status.st_size == 0 && read(file, &first, 1) > 0)) {
        fprintf(stderr, "%s: only a regular file can be mapped\n", argv[1]);
        return 1;
    }
    // An empty file cannot be mapped, and need not be.
    long bytes = status.st_size;
    const unsigned char *text = bytes ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (text == MAP_FAILED) {
        perror(argv[1]);
        return 1;
    }

    // The usual loop carries an "inside a word" flag from one byte to the next. Looking back at the
    // byte before does the same, and leaves the iterations independent.
    long lines = 0, words = 0;
#pragma mc parallel for reduction(+ : lines, words)
    for (long i = 0; i < bytes; i++) {
        lines += text[i] == '\n';
        words += !is_space(text[i]) && (i == 0 || is_space(text[i - 1]));
    }

    int width = snprintf(NULL, 0, "%ld", bytes);
    printf("%*ld %*ld %ld %s\n", width, lines, width, words, bytes, argv[1]);
}
