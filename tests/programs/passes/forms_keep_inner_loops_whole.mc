// Nests that resemble those which the forms restructure, but whose inner loops must stay whole.
#include "common.h"

enum { ROWS = 200, COLUMNS = 40 };

int main(void)
{
    int *a = FILLED(int, ROWS * COLUMNS), *b = FILLED(int, ROWS * COLUMNS);

    // Both loops spread writes over the same range, but one lies inside the other.
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) {
            a[i * COLUMNS + j] = i + j;
            for (int k = 0; k < COLUMNS; k++)
                b[i * COLUMNS + k] += j * k + 1;
        }
    SHOW(b, ROWS * COLUMNS);

    // Away from the border, nothing is left of the body but an annotated loop.
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        if (i > 0 && i < ROWS - 1) {
#pragma mc parallel for
            for (int j = 0; j < 4; j++)
                b[i * 4 + j] += j + 1;
        } else {
            b[i * 4] += 5;
        }
    SHOW(b, ROWS * COLUMNS);

    // A private row is filled through a pointer, from a local that changes before the row is read.
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++) {
        int row[4];
        for (int j = 0; j < COLUMNS; j++) {
            int odd[4] = {1, 2, 3, 4}, even[4] = {5, 6, 7, 8}, sum = 0;
            int *chosen = a[i] % 2 ? odd : even;
            for (int k = 0; k < 4; k++)
                row[k] = chosen[k];
            chosen[1] = 100;
            for (int k = 0; k < 4; k++)
                sum += row[k];
            b[i * COLUMNS + j] = sum + chosen[1];
        }
    }
    SHOW(b, ROWS * COLUMNS);
}
