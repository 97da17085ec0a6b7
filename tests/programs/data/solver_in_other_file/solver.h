struct field {
    int n;
    double *now, *next;
};

void relax(struct field *field);
double residual(const struct field *field);
double probe(const struct field *field, int at);
double mean_of_ends(const struct field *field);
