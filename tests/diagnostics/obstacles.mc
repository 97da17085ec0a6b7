// What no device can run is named at its own line, with the function that it stands in.
#include <stdio.h>
#include <stdlib.h>

long elsewhere(long x);

static long depth(long n)
{
    return n ? 1 + depth(n / 2) : 0; // WARNING: a recursive call to 'depth' in 'depth'
}

static long cached(long n)
{
    static long cache[64];
    return cache[n] = n; // WARNING: the static variable 'cache' in 'cached'
}

void run(long *out, long (*rule)(long), char *name)
{
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        out[i] = depth(i);
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        out[i] = cached(i);
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        out[i] = rule(i); // WARNING: a call through a function pointer
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        out[elsewhere(0)] = i; // WARNING: a call to 'elsewhere' (its body is not in this file)
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        out[i] = i * 1.5L; // WARNING: the type 'long double'
#pragma mc parallel for // WARNING: 'work', an array whose length the launch cannot bound
    for (int i = 0; i < 64; i++) {
        long work[out[i] + 1 + i];
        out[i] = work[i] = i;
    }
#pragma mc parallel for
    for (int i = 0; i < 64; i++) {
        const char *work[5000] = {name}; // WARNING: a large private variable that holds pointers
        out[i] = *work[0];
    }
#pragma mc parallel for
    for (int i = 0; i < 64; i++)
        printf("%s\n", name + i); // WARNING: a 'printf' of anything but numbers and string literals
    const char *parity = "none";
#pragma mc parallel for // WARNING: the address of 'text', kept or used as a number
    for (int i = 0; i < 64; i++)
        parity = i % 2 ? "odd" : "even";
    puts(parity);
#pragma mc parallel for device(gpu)
    for (int i = 0; i < 64; i++)
        __asm__("" : "+r"(out[i])); // ERROR: an 'asm' statement
#pragma mc parallel for
    for (int i = 1; i < 64; i++)
        out[i] = elsewhere(out[i - 1]); // ERROR: another iteration
}
