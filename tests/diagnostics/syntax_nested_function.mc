// GNU's nested functions are refused. More often, a brace is missing.
int outer(int x)
{
    int inner(int y) // ERROR: 'inner' is defined inside a function
    {
        return x + y;
    }
    return inner(1);
}
