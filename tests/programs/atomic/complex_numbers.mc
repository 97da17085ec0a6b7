// Every form of atomic works on complex numbers, whose two parts change in one step.
// OCLGRIND
#include <complex.h>
#include <stdio.h>

enum { N = 1001 };

int main(void)
{
    double complex turned[3] = {1, 2, 3}, counter = 0, tickets = 0;
    float complex small = 1, last = 0;
    int torn = 0;
#pragma mc parallel for reduction(+ : tickets, torn)
    for (int i = 0; i < N; i++) {
        double complex ticket;
        float complex seen;
#pragma mc atomic
        turned[i % 3] *= I;
#pragma mc atomic
        small /= I;
#pragma mc atomic capture
        ticket = counter += 1 + 2 * I;
#pragma mc atomic write
        last = i + i * I;
#pragma mc atomic read
        seen = last;
        tickets += ticket;
        torn += crealf(seen) != cimagf(seen) || 2 * creal(ticket) != cimag(ticket);
    }
    for (int k = 0; k < 3; k++)
        printf("%d %d\n", (int)creal(turned[k]), (int)cimag(turned[k]));
    printf("%d %d %d\n", (int)crealf(small), (int)cimagf(small), torn);
    printf("%d %d\n", (int)creal(tickets), (int)cimag(counter));
}
