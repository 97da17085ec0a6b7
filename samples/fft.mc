// A high-pass filter by a 2D FFT: it keeps an image's edges and fine detail, on a middle grey.
// Usage: fft IN.pgm OUT.pgm [period]. Waves much longer than `period` pixels (32) are removed.
// With no arguments it filters a test pattern.
//
// It launches dozens of loops, yet the image is copied to the device once and back once.
//
// For the test suite:
// MEMORY: 24K
#include <complex.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 32768 };
static const double pi = 3.14159265358979323846;

typedef struct {
    int width, height, white;
    unsigned char *pixels;
} Image;

// A matrix, and a spare one for the next pass to write. Both sides are powers of two.
typedef struct {
    int rows, columns;
    float complex *values, *spare;
} Field;

static void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

// ---- The transform

static void swap_in_spare(Field *field)
{
    float complex *old = field->values;
    field->values = field->spare;
    field->spare = old;
}

// One pass of Stockham's FFT over each row: it joins transforms of length `half` in pairs. It reads
// one array and writes another, so no butterfly depends on another.
static void join_pairs(int rows, int n, int half, const float complex *roots,
                       float complex in[rows][n], float complex out[rows][n])
{
    int pairs = n / (2 * half);
#pragma mc parallel for collapse(3)
    for (int row = 0; row < rows; row++)
        for (int pair = 0; pair < pairs; pair++)
            for (int k = 0; k < half; k++) {
                float complex even = in[row][pair * half + k];
                float complex odd = in[row][pair * half + k + n / 2] * roots[k * pairs];
                out[row][2 * pair * half + k] = even + odd;
                out[row][2 * pair * half + k + half] = even - odd;
            }
}

static void transform_rows(Field *field)
{
    int n = field->columns;
    float complex *roots = malloc(n * sizeof *roots);
    if (!roots)
        fail("fft", "out of memory");
    for (int k = 0; k < n / 2; k++)
        roots[k] = cexp(-2 * pi * I * k / n);
    for (int half = 1; half < n; half *= 2) {
        join_pairs(field->rows, n, half, roots, (void *)field->values, (void *)field->spare);
        swap_in_spare(field);
    }
    free(roots);
}

static void transpose(Field *field)
{
    int rows = field->rows, columns = field->columns;
#pragma mc parallel for collapse(2)
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            field->spare[j * rows + i] = field->values[i * columns + j];
    field->rows = columns;
    field->columns = rows;
    swap_in_spare(field);
}

// The 2D transform. It leaves the result transposed, which a second transform undoes.
static void transform(Field *field)
{
    transform_rows(field);
    transpose(field);
    transform_rows(field);
}

// ---- The filter

// The frequency of element k, in cycles per pixel. The upper half of a spectrum is negative.
static float frequency(int k, int n)
{
    return (float)(k <= n / 2 ? k : k - n) / n;
}

// Removes low frequencies with a Gaussian cut-off, since a sharp one would cause ringing. Taking
// the conjugate and scaling make the next forward transform act as an inverse one.
static void damp_long_waves(Field *field, float period)
{
    int rows = field->rows, columns = field->columns;
#pragma mc parallel for collapse(2)
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++) {
            float u = frequency(i, rows) * period, v = frequency(j, columns) * period;
            float gain = (1 - expf(-(u * u + v * v) / 2)) / rows / columns;
            field->values[i * columns + j] = gain * conjf(field->values[i * columns + j]);
        }
}

static int power_of_two_from(int n)
{
    int power = 1;
    while (power < n)
        power *= 2;
    return power;
}

// The row or column of the image that goes at k in the padded field. A transform wraps around, so
// the padding repeats the last one and then the first, which avoids a false edge.
static int source_of(int k, int n, int padded)
{
    return k < n ? k : k - n < padded - k ? n - 1 : 0;
}

// Filters the image in place. Returns the root mean square of what is left, in grey levels.
static double high_pass(Image *image, float period)
{
    int width = image->width, height = image->height, white = image->white;
    int rows = power_of_two_from(height), columns = power_of_two_from(width);
    size_t bytes = sizeof(float complex) * rows * columns;
    Field field = {rows, columns, malloc(bytes), malloc(bytes)};
    if (!field.values || !field.spare)
        fail("fft", "out of memory");
#pragma mc parallel for collapse(2)
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++)
            field.values[i * columns + j] =
                image->pixels[source_of(i, height, rows) * width + source_of(j, width, columns)];

    transform(&field);
    damp_long_waves(&field, period);
    transform(&field);

    double energy = 0;
#pragma mc parallel for collapse(2) reduction(+ : energy)
    for (long i = 0; i < height; i++)
        for (long j = 0; j < width; j++) {
            float detail = crealf(field.values[i * columns + j]);
            energy += detail * detail;
            image->pixels[i * width + j] = fminf(fmaxf(roundf((white + 1) / 2 + detail), 0), white);
        }
    free(field.values);
    free(field.spare);
    return sqrt(energy / width / height);
}

// ---- PGM files

// Reads a number and the byte after it, skipping spaces and comments. Returns -1 if there is none.
static int read_number(FILE *file)
{
    int c, number = -1;
    for (int in_comment = 0; (c = getc(file)) != EOF && (in_comment || isspace(c) || c == '#');)
        in_comment = c == '#' || (in_comment && c != '\n');
    for (; isdigit(c) && number <= LONGEST_SIDE; c = getc(file))
        number = (number < 0 ? 0 : 10 * number) + (c - '0');
    return number;
}

static Image read_image(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(path, "cannot be opened");
    int kind = getc(file) == 'P' ? getc(file) : EOF;
    Image image = {0};
    image.width = read_number(file);
    image.height = read_number(file);
    image.white = read_number(file);
    if ((kind != '2' && kind != '5') || image.width < 1 || image.height < 1 || image.white < 1)
        fail(path, "is not a PGM image");
    if (image.width > LONGEST_SIDE || image.height > LONGEST_SIDE || image.white > 255)
        fail(path, "has a side over 32768 pixels, or more than 8 bits in each");

    size_t count = (size_t)image.width * image.height, got = 0;
    if (!(image.pixels = malloc(count)))
        fail(path, "out of memory");
    if (kind == '5')
        got = fread(image.pixels, 1, count, file);
    for (int grey; kind == '2' && got < count && (grey = read_number(file)) >= 0;)
        image.pixels[got++] = grey;
    if (got < count)
        fail(path, "ends before its last pixel");
    fclose(file);
    return image;
}

static void write_image(const char *path, const Image *image)
{
    size_t count = (size_t)image->width * image->height;
    FILE *file = fopen(path, "wb");
    if (!file || fprintf(file, "P5\n%d %d\n%d\n", image->width, image->height, image->white) < 0 ||
        fwrite(image->pixels, 1, count, file) != count || fclose(file) != 0)
        fail(path, "cannot be written");
}

// A disc on a slope.
static Image test_pattern(void)
{
    enum { WIDTH = 100, HEIGHT = 60 };
    Image image = {WIDTH, HEIGHT, 255, malloc(WIDTH * HEIGHT)};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            image.pixels[y * WIDTH + x] = x + (hypot(x - 50, y - 30) < 20 ? 120 : 0);
    return image;
}

int main(int argc, char **argv)
{
    float period = argc > 3 ? atof(argv[3]) : 32;
    if (argc == 2 || argc > 4 || !(period > 0 && period < 1e9))
        fail("usage", "fft IN.pgm OUT.pgm [period in pixels]");
    Image image = argc > 1 ? read_image(argv[1]) : test_pattern();
    double detail = high_pass(&image, period);
    if (argc > 1)
        write_image(argv[2], &image);
    printf("%d x %d pixels keep %.4f grey levels of detail\n", image.width, image.height, detail);
    free(image.pixels);
}
