// Declarations that have no meaning, or no size.
struct hidden;
int length = 3;
double length;                        // ERROR: 'length' is declared as 'double' here, but as 'int'
extern int count;
int table[count];                     // ERROR: its size must be constant
int negative[1 - 2];                  // ERROR: the array's length is negative
long char wide;                       // ERROR: 'char' does not go with the type before it
struct bits { int many : 33; };       // ERROR: the width must be a constant from 1 to 32
int outside[2] = {[2] = 1};           // ERROR: the index is outside 'int[2]'
_Static_assert(sizeof(int) == 3, ""); // ERROR: static assertion failed

void locals(int twice)
{
    int twice;             // ERROR: 'twice' is already declared in this scope
    struct hidden unknown; // ERROR: the size of 'unknown' is not known
}
