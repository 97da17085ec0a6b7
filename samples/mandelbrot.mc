// Draws the Mandelbrot set. A loop may call any function whose body is in the file, and may use
// complex numbers, strings and loops of its own.
#include <complex.h>
#include <stdio.h>

enum { ROWS = 23, COLUMNS = 64, LIMIT = 9 };

// A function that a loop calls needs no annotation.
static int steps_to_escape(double complex c)
{
    double complex z = 0;
    int steps = 0;
    while (steps < LIMIT && creal(z) * creal(z) + cimag(z) * cimag(z) <= 4) {
        z = z * z + c;
        steps++;
    }
    return steps;
}

int main(void)
{
    static char picture[ROWS][COLUMNS + 1];

    // An annotated loop directly inside another adds a dimension, as collapse(2) would.
#pragma mc parallel for
    for (int row = 0; row < ROWS; row++)
#pragma mc parallel for
        for (int column = 0; column < COLUMNS; column++) {
            double complex c = (column - 47) / 22.5 + (row - ROWS / 2) / 9.7 * I;
            picture[row][column] = " .,:;=+*%@"[steps_to_escape(c)];
        }

    for (int row = 0; row < ROWS; row++)
        puts(picture[row]);
}
