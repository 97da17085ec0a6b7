// Whether a name is a type depends on the scope at that very token.
#include <stdio.h>

typedef long T;

static int shadowed_by_parameter(char T)
{
    return sizeof(T);
}

/* `(T)` is a parameter list here, so this takes a function. */
static int takes_function(int(T));

static int halve(T value)
{
    return (int)value / 2;
}

static int takes_function(int function(T))
{
    return function(10);
}

int main(void)
{
    int sizes[8] = {0};
#pragma mc parallel for
    for (int i = 0; i < 1; i++) {
        for (char T = 0; T < 1; T++)
            if (T == 0)
                sizes[i] = sizeof(T);
        T after_the_loop = 0; /* The parser has seen this T before it closes the loop's scope. */
        sizes[i + 1] = sizeof after_the_loop;
        {
            short T = sizeof(T);
            sizes[i + 2] = T;
        }
        {
            enum { T = 3, U = T * T };
            sizes[i + 3] = (T)*U;
        }
        {
            T T = 5;
            sizes[i + 4] = T;
        }
        struct {
            unsigned T : 3;
            const T : 40;
        } fields;
        sizes[i + 5] = sizeof fields;
        goto T;
    T:
        sizes[i + 6] = sizeof(T);
    }
    for (int i = 0; i < 7; i++)
        printf("%d\n", sizes[i]);
    printf("%d %d\n", shadowed_by_parameter(0), takes_function(halve));
}
