// A missing header shows as a name where a type should be.
void clear(float *a, size_t n); // ERROR: unknown type name 'size_t'
