// Old C: no headers, calls before declarations, and a function with a name that the C library has.
// FLAGS: --from=openmp -w
// PROFILE: to_device_bytes<=2000
int steps = 0;
float field[400];

/* A driver must not take this for the system's. */
read(count, values)
int count;
float values[];
{
    while (count--)
        values[count] = count % 9;
}

main()
{
    read(400, field);
    while (steps++ < 5)
        if (strcmp("a", "b") && damp(400, field))
            printf("%d %g\n", steps, field[steps]);
    return 0;
}

damp(count, values)
int count;
register float *values;
{
    register int i;
#pragma omp parallel for
    for (i = 0; i < count; i++)
        values[i] = sqrt(values[i]) + 1;
    return 1;
}
