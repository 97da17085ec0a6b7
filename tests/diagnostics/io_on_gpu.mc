// The loop must run on a GPU, and writes to a file.
#include <stdio.h>

int main(void)
{
#pragma mc parallel for device(gpu)
    for (int i = 0; i < 10; i++) {
        char mark = '.';
        fwrite(&mark, 1, 1, stdout); // ERROR: a call to 'fwrite'
    }
    return 0;
}
