// C23's keywords are read, where the C compiler has them.
// FLAGS: -std=gnu2x
#include <stdio.h>

int main(void)
{
    static double out[1000];
#if __GNUC__ >= 13 && __STDC_VERSION__ > 201710
    constexpr int count = 1'000;
    static_assert(count == sizeof out / sizeof *out && alignof(bool) == 1);
    typeof_unqual(count) shift = 2;
    auto scale = 2.5;
    double *unused = nullptr;
#pragma mc parallel for
    for (auto i = 0; i < count; i++)
        out[i] = scale * i + shift + (i % 2 ? true : false) + (unused == nullptr);
#else
#pragma mc parallel for
    for (int i = 0; i < 1000; i++)
        out[i] = 2.5 * i + 3 + i % 2;
#endif
    printf("%f %f\n", out[998], out[999]);
}
