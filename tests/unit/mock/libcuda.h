/* What the mock of the CUDA driver takes for a module: kernels that are host functions. */
#ifndef TESTS_UNIT_MOCK_LIBCUDA_H
#define TESTS_UNIT_MOCK_LIBCUDA_H

enum { MOCK_DEVICES = 2, MOCK_MEMORY_BYTES = 24 << 20 /* Of each. */ };

/* A module is an array of these that ends with a null name. `run` does a whole grid's work. */
struct mock_kernel {
    const char *name;
    void (*run)(void **parameters);
    const char *sizes; /* A digit for each parameter: its bytes. */
};

#endif
