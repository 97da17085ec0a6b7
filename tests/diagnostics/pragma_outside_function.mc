// There is no statement at file scope for a pragma to apply to.
#pragma mc parallel for // ERROR: must be inside a function
void nothing(void)
{
}
