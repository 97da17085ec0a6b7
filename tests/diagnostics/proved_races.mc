// Accesses that certainly meet in different iterations are an error, which shows both.
struct grid {
    int n;
    double *cells;
};

static void deposit(double *account, double amount)
{
    *account += amount; // ERROR: update the same element of 'x'
}

void races(int n, int m, double *x, double *y, double **rows, const struct grid *g)
{
#pragma mc parallel for
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            x[i * m + j] =             // NOTE: the other iteration writes it here
                x[(i - 1) * m + j] + 1; // ERROR: this reads an element of 'x'
#pragma mc parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++)
            rows[i][j] = rows[i][j + 1]; // ERROR: the parallel loop over 'j'
#pragma mc parallel for
    for (unsigned i = 1; i < (unsigned)g->n; i++)
        g->cells[i] += g->cells[i - 1]; // ERROR: an element of 'g->cells'
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        deposit(x, y[i]);
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        y[i / 2] = x[i]; // ERROR: write the same element of 'y'
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        x[i] = x[(i + 1) % n]; // ERROR: this reads an element of 'x'
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        x[i] = x[n - 1 - i]; // ERROR: this reads an element of 'x'
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        y[i] = 0;
#pragma mc parallel for
        for (int j = 0; j < m; j++)
            y[i] += x[i * m + j]; // ERROR: the parallel loop over 'j' update the same element
    }
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        y[i % 64] += x[i]; // ERROR: update the same element of 'y'
#pragma mc parallel for
    for (double *p = x + 1; p < x + n; p++)
        *p += p[-1]; // ERROR: an element of 'p' that another iteration of the parallel loop over 'p'
    double pair[2] = {0};
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        pair[0] = x[i]; // ERROR: 'pair'
        y[i] = pair[0] - pair[1];
        pair[1] = pair[0];
    }
}
