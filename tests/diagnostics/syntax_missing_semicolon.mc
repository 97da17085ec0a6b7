// The message points at the end of the line that lacks it, not at the next line.
int twice(int x)
{
    x *= 2 // ERROR: expected ';' before 'return'

    return x;
}
