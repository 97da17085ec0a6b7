// A copy to four places on is sound for up to four elements, so only the launch can judge it.
// HOST: the longer copy runs serially
#include <stdio.h>

static void copy_on(int *a, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        a[i + 4] = a[i] + 1;
}

int main(void)
{
    int a[20] = {1, 2, 3, 4};
    copy_on(a, 4);
    copy_on(a + 3, 12);
    for (int i = 0; i < 20; i++)
        printf("%d\n", a[i]);
}
