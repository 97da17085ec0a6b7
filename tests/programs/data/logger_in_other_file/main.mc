// A logging function brings home the strings that it prints, and nothing else.
// PROFILE: to_device_bytes<=401000 to_host_bytes<=2000
void say(const char *format, ...);

enum { N = 100000 };
static int data[N];
static char word[16];

int main(void)
{
    for (int step = 0; step < 5; step++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            data[i] += i;
#pragma mc parallel for
        for (int i = 0; i < 10; i++)
            word[i] = 'a' + data[i] % 26;
        say("%*d %g %Lg %zu %c %s", 3, step, 0.5, 2.5L, sizeof data, 'x', word);
    }
}
