struct grid {
    int columns;
    double *cells;
};

/* From grid.mc. */
double scaled(double x);
double element(const double *values, int i);
double cell(const struct grid *grid, int i, int j);
void set_cell(struct grid *grid, int i, int j, double value);
void set_weights(const double *values);
double weight(int i);

/* From plain.c, which mesicc does not look into. */
double shifted(double x);
void fail(const char *why);
