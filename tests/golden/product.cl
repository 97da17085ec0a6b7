/* The OpenCL kernels of product.mc, written by mesicc. */

/* The runtime says how much local memory the device has. */
#ifndef MC_LOCAL_BYTES
#define MC_LOCAL_BYTES 49152
#endif

typedef float __attribute__((may_alias)) mc_any_float;

/* Waits until at most 0 of this work-item's groups of copies are unfinished. */
static void mc_await_copies_but_0(void)
{
#ifdef MC_NV_ASYNC
    __asm__ volatile("cp.async.wait_group 0;" ::: "memory");
#endif
}

/* Starts a copy of 4 bytes from global to local memory. */
static void mc_copy4_async(__local void *to, const __global void *from)
{
#ifdef MC_NV_ASYNC
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4;"
                     :: "r"((uint)(size_t)to), "l"(from) : "memory");
#else
    *(__local uchar4 *)to = *(const __global uchar4 *)from;
#endif
}

/* Starts a copy of 16 bytes from global to local memory. */
static void mc_copy16_async(__local void *to, const __global void *from)
{
#ifdef MC_NV_ASYNC
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                     :: "r"((uint)(size_t)to), "l"(from) : "memory");
#else
    *(__local uint4 *)to = *(const __global uint4 *)from;
#endif
}

/* Makes a group of the copies started since the last. */
static void mc_commit_copies(void)
{
#ifdef MC_NV_ASYNC
    __asm__ volatile("cp.async.commit_group;" ::: "memory");
#endif
}

#if MC_LOCAL_BYTES >= 33280
/* product.mc:4: Each thread does 8 x 8 iterations, from tiles in shared memory, with wide
 * accesses. */
/* Passes: coarsen stage swap widen */
__kernel __attribute__((reqd_work_group_size(16, 16, 1))) void
multiply_4_tiled_3(int i_first, int i_count, int j_first, int j_count,
                   const __global char *restrict a_buffer, long a_origin,
                   const __global char *restrict b_buffer, long b_origin,
                   __global char *c_buffer, long c_origin, int n, int b_pitch, int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);
    __local __attribute__((aligned(16))) float a_tile[2][2112];
    __local __attribute__((aligned(16))) float b_tile[2][2048];

    const int thread = (int)get_local_id(1) * 16 + (int)get_local_id(0);

    /* A warp is 8 threads by 4, which reads the fewest different words of shared memory. */
    const int i_own = thread / 64 * 32 + thread / 8 % 4 * 8;
    const int i_block = (int)get_group_id(1) * 128;
    const int i_at = i_block + i_own;
    const int j_own = thread / 32 % 2 * 32 + thread % 8 * 4;
    const int j_block = (int)get_group_id(0) * 128;
    const int j_at = j_block + j_own;
    float sum[8][8];
    #pragma unroll
    for (int i_copy = 0; i_copy < 8; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 8; j_copy++)
            sum[i_copy][j_copy] = 0.0f;
    }

    /* The loop over k goes through shared memory in chunks of 16, loaded ahead of their use. */
    const int k_count = (int)max((long)n, 0L);
    #pragma unroll 1
    for (int chunk = -1; chunk < (k_count + 15) / 16; chunk++) {
        mc_await_copies_but_0();
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const int ahead = (chunk + 1) * 16;
        if (ahead < k_count) {
            const uint filling = (uint)(chunk + 1) % 2;

            /* Load a tile of 128 x 16 elements of 'a', transposed. */
            const long a_corner = (long)(i_first + i_block) * n + ahead;
            const __global float *a_source = a + a_corner;
            if (i_count - i_block >= 128 && k_count - ahead >= 16) {
                const int column = thread % 8;
                #pragma unroll
                for (int row_pass = 0; row_pass < 4; row_pass++) {
                    const int row = thread / 8 + row_pass * 32;
                    const int element = row * n + column;
                    const __global float *from = a_source + element;
                    #pragma unroll
                    for (int turn = 0; turn < 2; turn++)
                        mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 132],
                                       &from[turn * 8]);
                }
            } else {
                const int column = thread % 8;
                #pragma unroll 1
                for (int row = thread / 8; row < 128; row += 32) {
                    if (row < 128 - max(128 - (i_count - i_block), 0)) {
                        const int element = row * n + column;
                        const __global float *from = a_source + element;
                        #pragma unroll 1
                        for (int turn = 0; turn < 2; turn++)
                            if (column + turn * 8 < 16 - max(16 - (k_count - ahead), 0))
                                mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 132],
                                               &from[turn * 8]);
                    }
                }
            }

            /* Load a tile of 16 x 128 elements of 'b'. */
            const long b_corner = (long)ahead * b_pitch + (j_first + j_block);
            const __global float *b_source = b + b_corner;
            if (j_count - j_block >= 128 && k_count - ahead >= 16) {
                const int column = thread % 32 * 4;
                #pragma unroll
                for (int row_pass = 0; row_pass < 2; row_pass++) {
                    const int row = thread / 32 + row_pass * 8;
                    const int element = row * b_pitch + column;
                    mc_copy16_async(&b_tile[filling][row * 128 + column], &b_source[element]);
                }
            } else {
                const int column = thread % 128;
                #pragma unroll 1
                for (int row = thread / 128; row < 16; row += 2) {
                    if (row < 16 - max(16 - (k_count - ahead), 0)) {
                        const int element = row * b_pitch + column;
                        if (column < 128 - max(128 - (j_count - j_block), 0))
                            mc_copy4_async(&b_tile[filling][row * 128 + column],
                                           &b_source[element]);
                    }
                }
            }
        }
        mc_commit_copies();
        if (chunk >= 0) {
            const int start = chunk * 16;
            const uint current = (uint)chunk % 2;
            const int steps = min(k_count - start, 16);
            const int grouped = steps - steps % 16;
            if (steps == 16) {
                #pragma unroll
                for (int k_step = 0; k_step < 16; k_step++) {
                    #pragma unroll
                    for (int i_copy = 0; i_copy < 8; i_copy++) {
                        #pragma unroll
                        for (int j_copy = 0; j_copy < 8; j_copy++)
                            sum[i_copy][j_copy] +=
                                a_tile[current][132 * k_step + (i_own + i_copy)] *
                                b_tile[current][128 * k_step +
                                                (j_own + (j_copy / 4 * 64 + j_copy % 4))];
                    }
                }
            }
            #pragma unroll 1
            for (int k_step = grouped; k_step < steps; k_step++) {
                #pragma unroll
                for (int i_copy = 0; i_copy < 8; i_copy++) {
                    #pragma unroll
                    for (int j_copy = 0; j_copy < 8; j_copy++)
                        sum[i_copy][j_copy] += a_tile[current][132 * k_step + (i_own + i_copy)] *
                                               b_tile[current][128 * k_step +
                                                               (j_own +
                                                                (j_copy / 4 * 64 + j_copy % 4))];
                }
            }
        }
    }
    #pragma unroll
    for (int i_copy = 0; i_copy < 8; i_copy++) {
        #pragma unroll
        for (int run = 0; run < 2; run++) {
            if (i_at + i_copy < i_count && j_at + (run * 64 + 3) < j_count) {
                __attribute__((aligned(16))) float c_run[4];
                #pragma unroll
                for (int j_copy = 0; j_copy < 4; j_copy++)
                    c_run[j_copy] = sum[i_copy][run * 4 + j_copy];
                *(__global float4 *)&c[(i_first + (i_at + i_copy)) * c_pitch +
                                       (j_first + (j_at + run * 64))] = *(float4 *)c_run;
            } else {
                #pragma unroll
                for (int j_copy = 0; j_copy < 4; j_copy++) {
                    if (i_at + i_copy < i_count && j_at + (run * 64 + j_copy) < j_count) {
                        const int i = i_first + (i_at + i_copy);
                        const int j = j_first + (j_at + (run * 64 + j_copy));
                        c[i * c_pitch + j] = sum[i_copy][run * 4 + j_copy];
                    }
                }
            }
        }
    }
}
#endif

#if MC_LOCAL_BYTES >= 33280
/* product.mc:4: Each thread does 8 x 8 iterations, from tiles in shared memory. */
/* Passes: coarsen stage swap */
__kernel __attribute__((reqd_work_group_size(16, 16, 1))) void
multiply_4_tiled_4(int i_first, int i_count, int j_first, int j_count,
                   const __global char *restrict a_buffer, long a_origin,
                   const __global char *restrict b_buffer, long b_origin,
                   __global char *c_buffer, long c_origin, int n, int b_pitch, int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);
    __local __attribute__((aligned(16))) float a_tile[2][2112];
    __local __attribute__((aligned(16))) float b_tile[2][2048];

    const int thread = (int)get_local_id(1) * 16 + (int)get_local_id(0);

    /* A warp is 8 threads by 4, which reads the fewest different words of shared memory. */
    const int i_own = thread / 64 * 32 + thread / 8 % 4 * 8;
    const int i_block = (int)get_group_id(1) * 128;
    const int i_at = i_block + i_own;
    const int j_own = thread / 32 % 2 * 32 + thread % 8 * 4;
    const int j_block = (int)get_group_id(0) * 128;
    const int j_at = j_block + j_own;
    float sum[8][8];
    #pragma unroll
    for (int i_copy = 0; i_copy < 8; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 8; j_copy++)
            sum[i_copy][j_copy] = 0.0f;
    }

    /* The loop over k goes through shared memory in chunks of 16, loaded ahead of their use. */
    const int k_count = (int)max((long)n, 0L);
    #pragma unroll 1
    for (int chunk = -1; chunk < (k_count + 15) / 16; chunk++) {
        mc_await_copies_but_0();
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const int ahead = (chunk + 1) * 16;
        if (ahead < k_count) {
            const uint filling = (uint)(chunk + 1) % 2;

            /* Load a tile of 128 x 16 elements of 'a', transposed. */
            const long a_corner = (long)(i_first + i_block) * n + ahead;
            const __global float *a_source = a + a_corner;
            if (i_count - i_block >= 128 && k_count - ahead >= 16) {
                const int column = thread % 8;
                #pragma unroll
                for (int row_pass = 0; row_pass < 4; row_pass++) {
                    const int row = thread / 8 + row_pass * 32;
                    const int element = row * n + column;
                    const __global float *from = a_source + element;
                    #pragma unroll
                    for (int turn = 0; turn < 2; turn++)
                        mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 132],
                                       &from[turn * 8]);
                }
            } else {
                const int column = thread % 8;
                #pragma unroll 1
                for (int row = thread / 8; row < 128; row += 32) {
                    if (row < 128 - max(128 - (i_count - i_block), 0)) {
                        const int element = row * n + column;
                        const __global float *from = a_source + element;
                        #pragma unroll 1
                        for (int turn = 0; turn < 2; turn++)
                            if (column + turn * 8 < 16 - max(16 - (k_count - ahead), 0))
                                mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 132],
                                               &from[turn * 8]);
                    }
                }
            }

            /* Load a tile of 16 x 128 elements of 'b'. */
            const long b_corner = (long)ahead * b_pitch + (j_first + j_block);
            const __global float *b_source = b + b_corner;
            if (j_count - j_block >= 128 && k_count - ahead >= 16) {
                const int column = thread % 128;
                #pragma unroll
                for (int row_pass = 0; row_pass < 8; row_pass++) {
                    const int row = thread / 128 + row_pass * 2;
                    const int element = row * b_pitch + column;
                    mc_copy4_async(&b_tile[filling][row * 128 + column], &b_source[element]);
                }
            } else {
                const int column = thread % 128;
                #pragma unroll 1
                for (int row = thread / 128; row < 16; row += 2) {
                    if (row < 16 - max(16 - (k_count - ahead), 0)) {
                        const int element = row * b_pitch + column;
                        if (column < 128 - max(128 - (j_count - j_block), 0))
                            mc_copy4_async(&b_tile[filling][row * 128 + column],
                                           &b_source[element]);
                    }
                }
            }
        }
        mc_commit_copies();
        if (chunk >= 0) {
            const int start = chunk * 16;
            if (i_at < i_count && j_at < j_count) {
                const uint current = (uint)chunk % 2;
                const int steps = min(k_count - start, 16);
                const int grouped = steps - steps % 16;
                if (steps == 16) {
                    #pragma unroll
                    for (int k_step = 0; k_step < 16; k_step++) {
                        #pragma unroll
                        for (int i_copy = 0; i_copy < 8; i_copy++) {
                            #pragma unroll
                            for (int j_copy = 0; j_copy < 8; j_copy++)
                                sum[i_copy][j_copy] +=
                                    a_tile[current][132 * k_step + (i_own + i_copy)] *
                                    b_tile[current][128 * k_step +
                                                    (j_own + (j_copy / 4 * 64 + j_copy % 4))];
                        }
                    }
                }
                #pragma unroll 1
                for (int k_step = grouped; k_step < steps; k_step++) {
                    #pragma unroll
                    for (int i_copy = 0; i_copy < 8; i_copy++) {
                        #pragma unroll
                        for (int j_copy = 0; j_copy < 8; j_copy++)
                            sum[i_copy][j_copy] +=
                                a_tile[current][132 * k_step + (i_own + i_copy)] *
                                b_tile[current][128 * k_step +
                                                (j_own + (j_copy / 4 * 64 + j_copy % 4))];
                    }
                }
            }
        }
    }
    #pragma unroll
    for (int i_copy = 0; i_copy < 8; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 8; j_copy++) {
            if (i_at + i_copy < i_count && j_at + (j_copy / 4 * 64 + j_copy % 4) < j_count) {
                const int i = i_first + (i_at + i_copy);
                const int j = j_first + (j_at + (j_copy / 4 * 64 + j_copy % 4));
                c[i * c_pitch + j] = sum[i_copy][j_copy];
            }
        }
    }
}
#endif

#if MC_LOCAL_BYTES >= 33792
/* product.mc:4: Each thread does 4 x 4 iterations, from tiles in shared memory. */
/* Passes: coarsen stage swap */
__kernel __attribute__((reqd_work_group_size(16, 16, 1))) void
multiply_4_tiled_5(int i_first, int i_count, int j_first, int j_count,
                   const __global char *restrict a_buffer, long a_origin,
                   const __global char *restrict b_buffer, long b_origin,
                   __global char *c_buffer, long c_origin, int n, int b_pitch, int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);
    __local __attribute__((aligned(16))) float a_tile[2][2176];
    __local __attribute__((aligned(16))) float b_tile[2][2048];

    const int thread = (int)get_local_id(1) * 16 + (int)get_local_id(0);

    /* A warp is 8 threads by 4, which reads the fewest different words of shared memory. */
    const int i_own = thread / 64 * 16 + thread / 8 % 4 * 4;
    const int i_block = (int)get_group_id(1) * 64;
    const int i_at = i_block + i_own;
    const int j_own = thread / 32 % 2 * 32 + thread % 8 * 4;
    const int j_block = (int)get_group_id(0) * 64;
    const int j_at = j_block + j_own;
    float sum[4][4];
    #pragma unroll
    for (int i_copy = 0; i_copy < 4; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 4; j_copy++)
            sum[i_copy][j_copy] = 0.0f;
    }

    /* The loop over k goes through shared memory in chunks of 32, loaded ahead of their use. */
    const int k_count = (int)max((long)n, 0L);
    #pragma unroll 1
    for (int chunk = -1; chunk < (k_count + 31) / 32; chunk++) {
        mc_await_copies_but_0();
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const int ahead = (chunk + 1) * 32;
        if (ahead < k_count) {
            const uint filling = (uint)(chunk + 1) % 2;

            /* Load a tile of 64 x 32 elements of 'a', transposed. */
            const long a_corner = (long)(i_first + i_block) * n + ahead;
            const __global float *a_source = a + a_corner;
            if (i_count - i_block >= 64 && k_count - ahead >= 32) {
                const int column = thread % 8;
                #pragma unroll
                for (int row_pass = 0; row_pass < 2; row_pass++) {
                    const int row = thread / 8 + row_pass * 32;
                    const int element = row * n + column;
                    const __global float *from = a_source + element;
                    #pragma unroll
                    for (int turn = 0; turn < 4; turn++)
                        mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 68],
                                       &from[turn * 8]);
                }
            } else {
                const int column = thread % 8;
                #pragma unroll 1
                for (int row = thread / 8; row < 64; row += 32) {
                    if (row < 64 - max(64 - (i_count - i_block), 0)) {
                        const int element = row * n + column;
                        const __global float *from = a_source + element;
                        #pragma unroll 1
                        for (int turn = 0; turn < 4; turn++)
                            if (column + turn * 8 < 32 - max(32 - (k_count - ahead), 0))
                                mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 68],
                                               &from[turn * 8]);
                    }
                }
            }

            /* Load a tile of 32 x 64 elements of 'b'. */
            const long b_corner = (long)ahead * b_pitch + (j_first + j_block);
            const __global float *b_source = b + b_corner;
            if (j_count - j_block >= 64 && k_count - ahead >= 32) {
                const int column = thread % 64;
                #pragma unroll
                for (int row_pass = 0; row_pass < 8; row_pass++) {
                    const int row = thread / 64 + row_pass * 4;
                    const int element = row * b_pitch + column;
                    mc_copy4_async(&b_tile[filling][row * 64 + column], &b_source[element]);
                }
            } else {
                const int column = thread % 64;
                #pragma unroll 1
                for (int row = thread / 64; row < 32; row += 4) {
                    if (row < 32 - max(32 - (k_count - ahead), 0)) {
                        const int element = row * b_pitch + column;
                        if (column < 64 - max(64 - (j_count - j_block), 0))
                            mc_copy4_async(&b_tile[filling][row * 64 + column], &b_source[element]);
                    }
                }
            }
        }
        mc_commit_copies();
        if (chunk >= 0) {
            const int start = chunk * 32;
            if (i_at < i_count && j_at < j_count) {
                const uint current = (uint)chunk % 2;
                const int steps = min(k_count - start, 32);
                const int grouped = steps - steps % 16;
                #pragma unroll 1
                for (int group = 0; group < grouped; group += 16) {
                    #pragma unroll
                    for (int k_step = 0; k_step < 16; k_step++) {
                        #pragma unroll
                        for (int i_copy = 0; i_copy < 4; i_copy++) {
                            #pragma unroll
                            for (int j_copy = 0; j_copy < 4; j_copy++)
                                sum[i_copy][j_copy] +=
                                    a_tile[current][68 * (group + k_step) + (i_own + i_copy)] *
                                    b_tile[current][64 * (group + k_step) + (j_own + j_copy)];
                        }
                    }
                }
                #pragma unroll 1
                for (int k_step = grouped; k_step < steps; k_step++) {
                    #pragma unroll
                    for (int i_copy = 0; i_copy < 4; i_copy++) {
                        #pragma unroll
                        for (int j_copy = 0; j_copy < 4; j_copy++)
                            sum[i_copy][j_copy] +=
                                a_tile[current][68 * k_step + (i_own + i_copy)] *
                                b_tile[current][64 * k_step + (j_own + j_copy)];
                    }
                }
            }
        }
    }
    #pragma unroll
    for (int i_copy = 0; i_copy < 4; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 4; j_copy++) {
            if (i_at + i_copy < i_count && j_at + j_copy < j_count) {
                const int i = i_first + (i_at + i_copy);
                const int j = j_first + (j_at + j_copy);
                c[i * c_pitch + j] = sum[i_copy][j_copy];
            }
        }
    }
}
#endif

#if MC_LOCAL_BYTES >= 34816
/* product.mc:4: Each thread does 4 x 4 iterations, from tiles in shared memory. */
/* Passes: coarsen stage swap */
__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void
multiply_4_tiled_6(int i_first, int i_count, int j_first, int j_count,
                   const __global char *restrict a_buffer, long a_origin,
                   const __global char *restrict b_buffer, long b_origin,
                   __global char *c_buffer, long c_origin, int n, int b_pitch, int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);
    __local __attribute__((aligned(16))) float a_tile[2][2304];
    __local __attribute__((aligned(16))) float b_tile[2][2048];

    const int thread = (int)get_local_id(1) * 8 + (int)get_local_id(0);
    const int i_own = (int)get_local_id(1) * 4;
    const int i_block = (int)get_group_id(1) * 32;
    const int i_at = i_block + i_own;
    const int j_own = (int)get_local_id(0) * 4;
    const int j_block = (int)get_group_id(0) * 32;
    const int j_at = j_block + j_own;
    float sum[4][4];
    #pragma unroll
    for (int i_copy = 0; i_copy < 4; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 4; j_copy++)
            sum[i_copy][j_copy] = 0.0f;
    }

    /* The loop over k goes through shared memory in chunks of 64, loaded ahead of their use. */
    const int k_count = (int)max((long)n, 0L);
    #pragma unroll 1
    for (int chunk = -1; chunk < (k_count + 63) / 64; chunk++) {
        mc_await_copies_but_0();
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const int ahead = (chunk + 1) * 64;
        if (ahead < k_count) {
            const uint filling = (uint)(chunk + 1) % 2;

            /* Load a tile of 32 x 64 elements of 'a', transposed. */
            const long a_corner = (long)(i_first + i_block) * n + ahead;
            const __global float *a_source = a + a_corner;
            if (i_count - i_block >= 32 && k_count - ahead >= 64) {
                const int column = thread % 8;
                #pragma unroll
                for (int row_pass = 0; row_pass < 4; row_pass++) {
                    const int row = thread / 8 + row_pass * 8;
                    const int element = row * n + column;
                    const __global float *from = a_source + element;
                    #pragma unroll
                    for (int turn = 0; turn < 8; turn++)
                        mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 36],
                                       &from[turn * 8]);
                }
            } else {
                const int column = thread % 8;
                #pragma unroll 1
                for (int row = thread / 8; row < 32; row += 8) {
                    if (row < 32 - max(32 - (i_count - i_block), 0)) {
                        const int element = row * n + column;
                        const __global float *from = a_source + element;
                        #pragma unroll 1
                        for (int turn = 0; turn < 8; turn++)
                            if (column + turn * 8 < 64 - max(64 - (k_count - ahead), 0))
                                mc_copy4_async(&a_tile[filling][row + (column + turn * 8) * 36],
                                               &from[turn * 8]);
                    }
                }
            }

            /* Load a tile of 64 x 32 elements of 'b'. */
            const long b_corner = (long)ahead * b_pitch + (j_first + j_block);
            const __global float *b_source = b + b_corner;
            if (j_count - j_block >= 32 && k_count - ahead >= 64) {
                const int column = thread % 32;
                #pragma unroll
                for (int row_pass = 0; row_pass < 32; row_pass++) {
                    const int row = thread / 32 + row_pass * 2;
                    const int element = row * b_pitch + column;
                    mc_copy4_async(&b_tile[filling][row * 32 + column], &b_source[element]);
                }
            } else {
                const int column = thread % 32;
                #pragma unroll 1
                for (int row = thread / 32; row < 64; row += 2) {
                    if (row < 64 - max(64 - (k_count - ahead), 0)) {
                        const int element = row * b_pitch + column;
                        if (column < 32 - max(32 - (j_count - j_block), 0))
                            mc_copy4_async(&b_tile[filling][row * 32 + column], &b_source[element]);
                    }
                }
            }
        }
        mc_commit_copies();
        if (chunk >= 0) {
            const int start = chunk * 64;
            if (i_at < i_count && j_at < j_count) {
                const uint current = (uint)chunk % 2;
                const int steps = min(k_count - start, 64);
                const int grouped = steps - steps % 16;
                #pragma unroll 1
                for (int group = 0; group < grouped; group += 16) {
                    #pragma unroll
                    for (int k_step = 0; k_step < 16; k_step++) {
                        #pragma unroll
                        for (int i_copy = 0; i_copy < 4; i_copy++) {
                            #pragma unroll
                            for (int j_copy = 0; j_copy < 4; j_copy++)
                                sum[i_copy][j_copy] +=
                                    a_tile[current][36 * (group + k_step) + (i_own + i_copy)] *
                                    b_tile[current][32 * (group + k_step) + (j_own + j_copy)];
                        }
                    }
                }
                #pragma unroll 1
                for (int k_step = grouped; k_step < steps; k_step++) {
                    #pragma unroll
                    for (int i_copy = 0; i_copy < 4; i_copy++) {
                        #pragma unroll
                        for (int j_copy = 0; j_copy < 4; j_copy++)
                            sum[i_copy][j_copy] +=
                                a_tile[current][36 * k_step + (i_own + i_copy)] *
                                b_tile[current][32 * k_step + (j_own + j_copy)];
                    }
                }
            }
        }
    }
    #pragma unroll
    for (int i_copy = 0; i_copy < 4; i_copy++) {
        #pragma unroll
        for (int j_copy = 0; j_copy < 4; j_copy++) {
            if (i_at + i_copy < i_count && j_at + j_copy < j_count) {
                const int i = i_first + (i_at + i_copy);
                const int j = j_first + (j_at + j_copy);
                c[i * c_pitch + j] = sum[i_copy][j_copy];
            }
        }
    }
}
#endif

#if MC_LOCAL_BYTES >= 8192
/* product.mc:4: 32 threads share the inner loop of each iteration. */
/* Passes: spread */
__kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void
multiply_4_spread(int i_first, int i_count, int j_first, int j_count,
                  const __global char *restrict a_buffer, long a_origin,
                  const __global char *restrict b_buffer, long b_origin,
                  __global char *c_buffer, long c_origin, int n, int b_pitch, int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);
    __local __attribute__((aligned(16))) ulong lane_results[1024];

    const int thread = get_local_id(0);
    const int lane = thread / 32;
    const int j_at = (int)get_group_id(0) * 32 + thread % 32;
    const int i = i_first + (int)get_group_id(1);
    const int j = j_first + j_at;
    float sum = 0.0f;
    if ((int)get_group_id(1) < i_count && j_at < j_count && lane == 0)
        sum = 0.0f;

    /* 32 lanes share the loop over k. */
    float sum_part = 0.0f;
    if ((int)get_group_id(1) < i_count && j_at < j_count) {
        const int in_rounds = max(n, 0) / 256 * 256;
        #pragma unroll 1
        for (int k_at = lane; k_at < in_rounds; k_at += 256) {
            float a_run[8];
            const __global float *a_start = &a[i * n + k_at];
            #pragma unroll
            for (int run = 0; run < 8; run++)
                a_run[run] = a_start[(long)run * 32];
            float b_run[8];
            const __global float *b_start = &b[k_at * b_pitch + j];
            #pragma unroll
            for (int run = 0; run < 8; run++)
                b_run[run] = b_start[(long)run * 32 * b_pitch];
            #pragma unroll
            for (int pass = 0; pass < 8; pass++)
                sum_part += a_run[pass] * b_run[pass];
        }
        for (int k_at = in_rounds + lane; k_at < n; k_at += 32) {
            const int k = k_at;
            sum_part += a[i * n + k] * b[k * b_pitch + j];
        }
    }
    ((__local mc_any_float *)lane_results)[thread] = sum_part;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int round = 1; round < 6; round++) {
        const int distance = 32 >> round;
        if (lane < distance && lane + distance < 32)
            ((__local mc_any_float *)lane_results)[thread] +=
                ((__local mc_any_float *)lane_results)[thread + distance * 32];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    sum_part = ((__local mc_any_float *)lane_results)[thread - lane * 32];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    sum += sum_part;
    if ((int)get_group_id(1) < i_count && j_at < j_count && lane == 0)
        c[i * c_pitch + j] = sum;
}
#endif

/* product.mc:4: One thread for each iteration. */
__kernel void
multiply_4_disjoint(int i_first, int i_count, int j_first, int j_count,
                    const __global char *restrict a_buffer, long a_origin,
                    const __global char *restrict b_buffer, long b_origin,
                    __global char *restrict c_buffer, long c_origin, int n, int b_pitch,
                    int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);

    const int i_at = (int)get_group_id(1) * (int)get_local_size(1) + (int)get_local_id(1);
    const int j_at = (int)get_group_id(0) * (int)get_local_size(0) + (int)get_local_id(0);
    const int i = i_first + i_at;
    const int j = j_first + j_at;
    if (i_at < i_count && j_at < j_count) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++)
            sum += a[i * n + k] * b[k * b_pitch + j];
        c[i * c_pitch + j] = sum;
    }
}

/* product.mc:4: One thread for each iteration; it assumes nothing about its arrays. */
__kernel void
multiply_4_plain(int i_first, int i_count, int j_first, int j_count,
                 const __global char *a_buffer, long a_origin,
                 const __global char *b_buffer, long b_origin,
                 __global char *c_buffer, long c_origin, int n, int b_pitch, int c_pitch)
{
    const __global float *a = (const __global float *)(a_buffer + a_origin);
    const __global float *b = (const __global float *)(b_buffer + b_origin);
    __global float *c = (__global float *)(c_buffer + c_origin);

    const int i_at = (int)get_group_id(1) * (int)get_local_size(1) + (int)get_local_id(1);
    const int j_at = (int)get_group_id(0) * (int)get_local_size(0) + (int)get_local_id(0);
    const int i = i_first + i_at;
    const int j = j_first + j_at;
    if (i_at < i_count && j_at < j_count) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++)
            sum += a[i * n + k] * b[k * b_pitch + j];
        c[i * c_pitch + j] = sum;
    }
}
