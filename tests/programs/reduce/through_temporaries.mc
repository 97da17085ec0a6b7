// A maximum may pass through an assignment in its test, or through a macro's static variables.
#include <math.h>
#include <stdio.h>

static double first, second;
#define LARGER(a, b) (first = (a), second = (b), first > second ? first : second)

int main(void)
{
    double largest = 0, highest = -1, size;
#pragma mc parallel for reduction(max : largest, highest)
    for (int i = 0; i < 500; i++) {
        if ((size = fabs(i * cos(i))) > largest)
            largest = size;
        highest = LARGER(highest, i * sin(i));
    }
    printf("%f %f\n", largest, highest);
}
