// Each mistake is reported once, and the rest of the function is still checked.
struct cell {
    double weight;
    unsigned flag : 1;
};
double norm(double x, double y);

void update(struct cell *cell, struct cell copy, const int limit, double x)
{
    int row[4];
    missing = missing + 1; // ERROR: 'missing' is not declared
    cell->wieght = 1;      // ERROR: no member named 'wieght'; did you mean 'weight'?
    cell.weight = 1;       // ERROR: did you mean '->'?
    copy->weight = 1;      // ERROR: did you mean '.'?
    x + 1 = 2;             // ERROR: cannot change 'x + 1'
    limit++;               // ERROR: cannot change 'limit': it is const
    row = 0;               // ERROR: it is an array
    row[x] = 0;            // ERROR: a subscript must be an integer
    x[0] = 0;              // ERROR: only an array or a pointer takes a subscript
    x = x % 2;             // ERROR: '%' cannot combine 'double' and 'int'
    x = cell;              // ERROR: cannot convert 'struct cell *' to 'double'
    x = norm(x);           // ERROR: 'norm' takes 2 arguments, not 1
    x = *&copy.flag;       // ERROR: a bit-field has no address
    x = 1.5.2;             // ERROR: not a valid number
    if (copy)              // ERROR: a condition must be a number or a pointer
        break;             // ERROR: 'break' is not inside a loop
    goto nowhere;          // ERROR: there is no label 'nowhere'
}
