// What a device cannot follow runs on the host, and still gives the serial result.
// HOST: a linked list, and a table that changes while it is followed
#include <stdio.h>

enum { N = 50 };

struct node {
    int value;
    struct node *next;
};

int main(void)
{
    static struct node nodes[N];
    static int sums[N], *table[N];
    for (int i = 0; i < N; i++)
        nodes[i] = (struct node){i * i, i % 7 ? &nodes[i - 1] : NULL};
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        for (const struct node *node = &nodes[i]; node; node = node->next)
            sums[i] += node->value;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        table[i] = &sums[N - 1 - i];
        *table[i] += i;
    }
    for (int i = 0; i < N; i++)
        printf("%d\n", sums[i]);
}
