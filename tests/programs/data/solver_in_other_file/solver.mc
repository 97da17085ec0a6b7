#include "solver.h"

void relax(struct field *field)
{
    double *now = field->now, *next = field->next;
#pragma mc parallel for
    for (int i = 1; i < field->n - 1; i++)
        next[i] = (now[i - 1] + now[i] + now[i + 1]) / 3;
    field->now = next;
    field->next = now;
}

double residual(const struct field *field)
{
    double sum = 0;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 1; i < field->n - 1; i++)
        sum += (field->now[i] - field->next[i]) * (field->now[i] - field->next[i]);
    return sum;
}

double probe(const struct field *field, int at)
{
    return field->now[at];
}

double mean_of_ends(const struct field *field)
{
    double sum = 0;
    for (int i = 1; i <= 2; i++)
        sum += probe(field, i) + probe(field, field->n - 1 - i);
    return sum / 4;
}
