#include "grid.h"

static const double *weights;

double scaled(double x)
{
    return 0.5 * x + 1;
}

double element(const double *values, int i)
{
    return values[i];
}

double cell(const struct grid *grid, int i, int j)
{
    return grid->cells[i * grid->columns + j];
}

void set_cell(struct grid *grid, int i, int j, double value)
{
    grid->cells[i * grid->columns + j] = value;
}

void set_weights(const double *values)
{
    weights = values;
}

double weight(int i)
{
    return weights[i];
}
