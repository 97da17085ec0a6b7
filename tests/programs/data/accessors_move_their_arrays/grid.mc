struct grid {
    int *cells;
};

int cell(const struct grid *grid, int i)
{
    return grid->cells[i];
}
