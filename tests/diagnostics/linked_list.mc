// A walk along a linked list has no iteration count.
#include <stdio.h>

struct link {
    int value;
    struct link *next;
};

int main(void)
{
    struct link third = {3, NULL}, second = {2, &third}, first = {1, &second};
#pragma mc parallel for
    for (struct link *cursor = &first; cursor != NULL; cursor = cursor->next) // ERROR: cannot count
        cursor->value *= 2;
    printf("last %d\n", third.value);
    return 0;
}
