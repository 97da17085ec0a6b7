// The C library reads the device's results, and the device reads what the C library wrote.
// SANITIZE
#include <stdio.h>
#include <string.h>

enum { N = 1500 };
static int data[N], saved[N];
static char text[64];

static void advance(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = (data[i] * 3 + i) % 10007;
}

int main(void)
{
    FILE *file = tmpfile();
    advance();
    if (!file || fwrite(data, sizeof *data, N, file) != N)
        return 1;
    advance();
    memcpy(saved, data, sizeof data);
    advance();
    rewind(file);
    if (fread(data + 200, sizeof *data, 700, file) != 700)
        return 1;
    advance();
    memset(data + 1000, 0, 100 * sizeof *data);
    memcpy(data + 1300, saved + 5, 50 * sizeof *data);
    advance();
    sscanf("4321", "%d", &data[77]);
    advance();
#pragma mc parallel for
    for (int i = 0; i < 40; i++)
        text[i] = 'a' + data[i * 37] % 26;
    printf("text %s\nlength %zu\n", text, strlen(text));
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)(data[i] + 2 * saved[i]) * (i + 1);
    printf("sum %ld\n", sum);
    return 0;
}
