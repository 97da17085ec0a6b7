/* Sizes that the GPUs in use have in common. Plans are made for them, whatever the device is. */
#ifndef KERNEL_GPU_H
#define KERNEL_GPU_H

enum {
    WARP_THREADS = 32,
    MAX_BLOCK_THREADS = 1024,
    FULL_UNIT_THREADS = 2048, /* The most that a multiprocessor, or "unit", runs at once. */
    WIDEST_ACCESS = 16,       /* The bytes that one thread loads or stores in one instruction. */
    SECTOR_BYTES = 32,        /* The least that memory delivers. */
    CACHE_LINE_BYTES = 128,
};

#endif
