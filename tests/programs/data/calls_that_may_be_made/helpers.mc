struct grid {
    int *cells, *spare;
};

int cell(const struct grid *grid, int i)
{
    return grid->cells[i];
}

void set_cell(struct grid *grid, int i, int value)
{
    grid->cells[i] = value;
}

void flip(struct grid *grid)
{
    int *old = grid->cells;
    grid->cells = grid->spare;
    grid->spare = old;
}

static const int *table;

void use_table(const int *values)
{
    table = values;
}

int looked_up(int i)
{
    return table[i] + (int)sizeof __func__;
}

void fill(int n, int *a, int value)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        a[i] = value + i;
}
