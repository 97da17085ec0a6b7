// The preprocessor does not look inside a pragma, so this mistake is mesicc's to report.
#define AREA(w, h) ((w) * (h))

void fill(int *a)
{
#pragma mc parallel for block(AREA(8)) // ERROR: cannot expand a macro in this pragma
    for (int i = 0; i < 64; i++)
        a[i] = i;
}
