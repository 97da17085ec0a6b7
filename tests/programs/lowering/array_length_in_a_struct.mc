// A private array may take its length from a member that the loop does not change.
#include <stdio.h>

struct image {
    int rows, columns, *pixels;
};

static void mirror_row(const struct image *image, int y)
{
    int row[image->columns];
    for (int x = 0; x < image->columns; x++)
        row[x] = image->pixels[y * image->columns + x];
    for (int x = 0; x < image->columns; x++)
        image->pixels[y * image->columns + x] = row[image->columns - 1 - x];
}

int main(void)
{
    int pixels[99];
    struct image image = {9, 11, pixels};
    for (int i = 0; i < 99; i++)
        pixels[i] = i;
#pragma mc parallel for
    for (int y = 0; y < image.rows; y++)
        mirror_row(&image, y);
    for (int i = 0; i < 99; i++)
        printf("%d\n", pixels[i]);
}
