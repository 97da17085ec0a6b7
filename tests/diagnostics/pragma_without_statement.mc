// A pragma applies to the statement after it, so there must be one.
void count(int *total)
{
#pragma mc atomic // ERROR: must be followed by the statement to make atomic
    int before = *total;
    *total = before + 1;
#pragma mc parallel for // ERROR: must be followed by a 'for' loop
}
