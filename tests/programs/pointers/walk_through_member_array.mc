// A pointer that walks through a struct's array cannot change the count that lies beside it.
#include <stdio.h>

struct table {
    int rows, cells[600];
};

static void number(struct table *table)
{
#pragma mc parallel for
    for (int row = 0; row < table->rows; row++) {
        int *cell = &table->cells[row * 10];
        for (int k = 0; k < 10; k++)
            *cell++ += row + k;
    }
}

int main(void)
{
    static struct table table = {.rows = 55};
    number(&table);
    for (int i = 0; i < 600; i++)
        printf("%d\n", table.cells[i]);
}
