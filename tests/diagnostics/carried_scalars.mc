// A scalar may not take a value from one iteration to the next, however the body reaches it.
static unsigned seed;

static unsigned next(void)
{
    seed = seed * 69069 + 1; // ERROR: 'seed' carries a value
    return seed;
}

static void add_to(int *sum, int amount)
{
    *sum += amount; // ERROR: update 'total' without a reduction
}

void carry(int n, int *a, int *b)
{
    int previous = 0, kept = 0, best = 0, total = 0, counter = 0, at = 0;
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        b[i] = a[i] - previous; // ERROR: 'previous' carries a value
        previous = a[i];        // NOTE: an earlier iteration writes it here
    }
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        if (a[i] > 0)
            kept = a[i];
        b[i] = kept; // ERROR: 'kept' carries a value
    }
#pragma mc parallel for // NOTE: reduction(max: best)
    for (int i = 0; i < n; i++)
        if (a[i] > best)
            best = a[i]; // ERROR: update 'best' without a reduction
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        b[i] = (int)next();
        add_to(&total, a[i]);
    }
#pragma mc parallel for firstprivate(counter)
    for (int i = 0; i < n; i++)
        b[i] = counter++; // ERROR: 'counter' carries a value
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        if (a[i])
            b[at++] = i; // ERROR: 'at' carries a value
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        int sum = 0;
#pragma mc parallel for
        for (int j = 0; j < n; j++)
            sum += a[i * n + j]; // ERROR: update 'sum' without a reduction
        b[i] = sum;
    }
}

static int tick(void)
{
    static int ticks; // NOTE: all iterations share this static variable
    return ticks++;   // ERROR: 'ticks' carries a value
}

void number(int n, int *a)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        a[i] = tick();
}
