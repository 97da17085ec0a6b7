/* The host code that mesicc made of product.mc. */
#include "mc_rt.h"

MC_HAS_CUDA_CODE
__asm__(".pushsection .rodata\n.balign 16\n"
        "mc_cuda_fatbin: .incbin \"product.fatbin\"\n"
        ".byte 0\n.popsection");
extern const char mc_cuda_fatbin[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata\n.balign 16\n"
        "mc_opencl_source: .incbin \"product.cl\"\n"
        ".byte 0\n.popsection");
extern const char mc_opencl_source[] __attribute__((visibility("hidden")));
static struct mc_module mc_module = {.cuda_fatbin = mc_cuda_fatbin, .opencl_source = mc_opencl_source};
/* The loop of line 4, for MC_CHECK. */
static const struct mc_replay_step mc_steps_of_multiply_4[] = {
    {MC_OP_ARGUMENT, MC_I32, 2, 0, 0, 0}, {MC_OP_ARRAY, 0, 9, 0, 0, 0},
    {MC_OP_ARRAY, 0, 13, 1, 0, 0}, {MC_OP_SET, 0, 19, 0, 1, 0}, {MC_OP_ARRAY, 0, 21, 2, 0, 0},
    {MC_OP_MOVE, 0, 1, 0, 0, 0}, {MC_OP_ENTER, 0, 0, 0, 0, 0}, {MC_OP_LT, MC_I32, 3, 1, 2, 0},
    {MC_OP_UNLESS, 0, 0, 3, 0, 41}, {MC_OP_NEXT, 0, 0, 0, 0, 0}, {MC_OP_MOVE, 0, 4, 0, 0, 0},
    {MC_OP_ENTER, 0, 0, 1, 0, 0}, {MC_OP_LT, MC_I32, 5, 4, 2, 0}, {MC_OP_UNLESS, 0, 0, 5, 0, 38},
    {MC_OP_NEXT, 0, 0, 1, 0, 0}, {MC_OP_ITERATE, 0, 0, 0, 0, 35}, {MC_OP_MOVE, 0, 6, 0, 0, 0},
    {MC_OP_MOVE, 0, 7, 0, 0, 0}, {MC_OP_LT, MC_I32, 8, 7, 2, 0}, {MC_OP_UNLESS, 0, 0, 8, 0, 32},
    {MC_OP_MUL, MC_I32, 10, 1, 2, 0}, {MC_OP_ADD, MC_I32, 11, 10, 7, 0},
    {MC_OP_GET, MC_F32, 12, 9, 11, 0}, {MC_OP_MUL, MC_I32, 14, 7, 2, 0},
    {MC_OP_ADD, MC_I32, 15, 14, 4, 0}, {MC_OP_GET, MC_F32, 16, 13, 15, 1},
    {MC_OP_MUL, MC_F32, 17, 12, 16, 0}, {MC_OP_ADD, MC_F32, 18, 6, 17, 0},
    {MC_OP_MOVE, 0, 6, 18, 0, 0}, {MC_OP_ADD, MC_I32, 20, 7, 19, 0}, {MC_OP_MOVE, 0, 7, 20, 0, 0},
    {MC_OP_JUMP, 0, 0, 0, 0, 18}, {MC_OP_MUL, MC_I32, 22, 1, 2, 0},
    {MC_OP_ADD, MC_I32, 23, 22, 4, 0}, {MC_OP_PUT, MC_F32, 6, 21, 23, 2},
    {MC_OP_ADD, MC_I32, 24, 4, 19, 0}, {MC_OP_MOVE, 0, 4, 24, 0, 0}, {MC_OP_JUMP, 0, 0, 0, 0, 12},
    {MC_OP_ADD, MC_I32, 25, 1, 19, 0}, {MC_OP_MOVE, 0, 1, 25, 0, 0}, {MC_OP_JUMP, 0, 0, 0, 0, 7},
    {MC_OP_LEAVE, 0, 0, 0, 0, 0}, {MC_OP_END, 0, 0, 0, 0, 0},
};
static const struct mc_replay_site mc_sites_of_multiply_4[] = {
    {0, 9, MC_ALONE}, {0, 9, MC_ALONE}, {0, 10, MC_ALONE},
};
static const struct mc_replay_layout mc_layouts_of_multiply_4[] = {
    {MC_F32, 4, 0, 0, 0, 0},
};
static const struct mc_replay_variable mc_variables_of_multiply_4[] = {
    {0, 4, 0, 0, 0, 0}, {0, 4, 0, 0, 0, 0}, {0, 4, 0, 0, 0, 0},
};
static const struct mc_replay_index mc_indices_of_multiply_4[] = {
    {"i", 1, MC_I32}, {"j", 4, MC_I32},
};
static const struct mc_replay mc_replay_of_multiply_4 =
    {.steps = mc_steps_of_multiply_4, .sites = mc_sites_of_multiply_4,
     .layouts = mc_layouts_of_multiply_4,
     .variables = mc_variables_of_multiply_4,
     .indices = mc_indices_of_multiply_4, .register_count = 26,
     .site_count = 3, .array_count = 3, .index_count = 2};
static const struct mc_kernel mc_kernels_multiply_4[] = {
    {.name = "multiply_4_tiled", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {16, 16, 1}, .widest_x = 32,
     .span = {128, 128, 1}, .lanes = 1, .min_blocks_per_100_units = 90,
     .shared_bytes = 66560},
    {.name = "multiply_4_tiled_2", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {16, 16, 1}, .widest_x = 32,
     .span = {128, 128, 1}, .lanes = 1, .min_blocks_per_100_units = 90,
     .shared_bytes = 66560},
    {.name = "multiply_4_tiled_3", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {16, 16, 1}, .widest_x = 32,
     .span = {128, 128, 1}, .lanes = 1, .min_blocks_per_100_units = 90,
     .shared_bytes = 33280},
    {.name = "multiply_4_tiled_4", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {16, 16, 1}, .widest_x = 32,
     .span = {128, 128, 1}, .lanes = 1, .min_blocks_per_100_units = 90,
     .shared_bytes = 33280},
    {.name = "multiply_4_tiled_5", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {16, 16, 1}, .widest_x = 32,
     .span = {64, 64, 1}, .lanes = 1, .min_blocks_per_100_units = 90,
     .shared_bytes = 33792},
    {.name = "multiply_4_tiled_6", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {8, 8, 1}, .widest_x = 32,
     .span = {32, 32, 1}, .lanes = 1, .shared_bytes = 34816},
    {.name = "multiply_4_spread", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .block = {1024, 1, 1}, .widest_x = 32,
     .span = {32, 1, 1}, .lanes = 32, .shared_bytes = 8192},
    {.name = "multiply_4_disjoint", .flags = MC_KERNEL_DISJOINT,
     .axis_level = {1, 0, -1}, .widest_x = 32, .span = {1, 1, 1}, .lanes = 1},
    {.name = "multiply_4_plain", .axis_level = {1, 0, -1}, .widest_x = 32,
     .span = {1, 1, 1}, .lanes = 1},
};
static struct mc_loop mc_loop_multiply_4 =
    {.file = "product.mc", .line = 4, .module = &mc_module,
     .replay = &mc_replay_of_multiply_4, .kernels = mc_kernels_multiply_4,
     .kernel_count = 9, .host_levels = 2};

#line 1 "product.mc"
// A loop whose operands are swapped through shared memory.
void multiply(int n, const float *a, const float *b, float *c)
{ MC_ANY_CALLER;
    { /* The parallel loop of line 4: libmc chooses where it runs. */
        int mc_first = 0;
        const int mc_limit = n;
        const long mc_step = 1;
        const long mc_count =
            mc_first < mc_limit ? mc_trips((unsigned long)mc_limit - (unsigned long)mc_first - 1, mc_step) : 0;
        const long mc_the_i_count = mc_max(n, 0);
        int mc_the_b_pitch = n;
        int mc_the_c_pitch = n;
        const long mc_the_strides[] = {4 * (long)n, 0};
        const long mc_the_strides_2[] = {0, 4};
        const long mc_the_strides_3[] = {4 * (long)n, 4};
        const struct mc_level mc_levels[] = {
            {.step = 1, .count = mc_the_i_count, .index_size = 4}, /* i */
            {.step = 1, .count = mc_the_i_count, .index_size = 4}, /* j */
        };
        struct mc_array mc_arrays[] = {
            {.name = "a", .pointer = a},
            {.name = "b", .pointer = b,
             .pitch = (long)n - 1 < mc_the_b_pitch ? (long)mc_the_b_pitch * 4 : 0L,
             .pitch_value = 1},
            {.name = "c", .pointer = c, .flags = MC_ARRAY_UNPROVEN,
             .merge = {MC_MERGE_CHANGES, 4},
             .pitch = (long)n - 1 < mc_the_c_pitch ? (long)mc_the_c_pitch * 4 : 0L,
             .pitch_value = 2},
        };
        const struct mc_access mc_accesses[] = {
            {.array = 0 /* a */, .flags = MC_READ | MC_EXACT, .size = 4,
             .level_strides = mc_the_strides,
             .inner = (const struct mc_extent[]){{4, mc_the_i_count}}, .inner_count = 1},
            {.array = 1 /* b */, .flags = MC_READ | MC_EXACT, .size = 4,
             .level_strides = mc_the_strides_2,
             .inner = (const struct mc_extent[]){{4 * (long)n, mc_the_i_count}},
             .inner_count = 1},
            {.array = 2 /* c */, .flags = MC_WRITE | MC_EXACT, .size = 4,
             .level_strides = mc_the_strides_3},
        };
        const struct mc_value mc_values[] = {
            MC_VALUE(int, n),
            MC_VALUE(int, mc_the_b_pitch),
            MC_VALUE(int, mc_the_c_pitch),
        };
        const struct mc_choice mc_choices[] = {
            {.suits = mc_the_i_count >= 256 &&
                      ((4 * (long)mc_the_b_pitch) & 15) == 0 &&
                      ((long)(float *)b & 15) == 0 &&
                      mc_the_i_count <= 1073741824 &&
                      mc_the_i_count >= 16 &&
                      mc_the_i_count > 42 &&
                      (128 - mc_the_i_count % 128) % 128 * 4 <= mc_the_i_count &&
                      mc_max(n, -(long)n) <= 3355443 &&
                      mc_max(mc_the_b_pitch, -(long)mc_the_b_pitch) <= 13421772 &&
                      ((4 * (long)mc_the_c_pitch) & 15) == 0 &&
                      ((long)(float *)c & 15) == 0}, /* multiply_4_tiled */
            {.suits = mc_the_i_count >= 256 &&
                      mc_the_i_count <= 1073741824 &&
                      mc_the_i_count >= 16 &&
                      mc_the_i_count > 42 &&
                      (128 - mc_the_i_count % 128) % 128 * 4 <= mc_the_i_count &&
                      mc_max(n, -(long)n) <= 3355443 &&
                      mc_max(mc_the_b_pitch, -(long)mc_the_b_pitch) <= 13421772}, /* multiply_4_tiled_2 */
            {.suits = ((4 * (long)mc_the_b_pitch) & 15) == 0 &&
                      ((long)(float *)b & 15) == 0 &&
                      mc_the_i_count <= 1073741824 &&
                      mc_the_i_count >= 16 &&
                      mc_the_i_count > 42 &&
                      (128 - mc_the_i_count % 128) % 128 * 4 <= mc_the_i_count &&
                      mc_max(n, -(long)n) <= 3355443 &&
                      mc_max(mc_the_b_pitch, -(long)mc_the_b_pitch) <= 26843545 &&
                      ((4 * (long)mc_the_c_pitch) & 15) == 0 &&
                      ((long)(float *)c & 15) == 0}, /* multiply_4_tiled_3 */
            {.suits = mc_the_i_count <= 1073741824 &&
                      mc_the_i_count >= 16 &&
                      mc_the_i_count > 42 &&
                      (128 - mc_the_i_count % 128) % 128 * 4 <= mc_the_i_count &&
                      mc_max(n, -(long)n) <= 3355443 &&
                      mc_max(mc_the_b_pitch, -(long)mc_the_b_pitch) <= 26843545}, /* multiply_4_tiled_4 */
            {.suits = mc_the_i_count <= 1073741824 &&
                      mc_the_i_count >= 16 &&
                      mc_the_i_count > 21 &&
                      (64 - mc_the_i_count % 64) % 64 * 4 <= mc_the_i_count &&
                      mc_max(n, -(long)n) <= 6710886 &&
                      mc_max(mc_the_b_pitch, -(long)mc_the_b_pitch) <= 13421772}, /* multiply_4_tiled_5 */
            {.suits = mc_the_i_count <= 1073741824 &&
                      mc_the_i_count >= 16 &&
                      mc_the_i_count > 10 &&
                      (mc_times(mc_the_i_count, mc_the_i_count) > 16384 || mc_the_i_count < 4096) &&
                      mc_max(n, -(long)n) <= 13421772 &&
                      mc_max(mc_the_b_pitch, -(long)mc_the_b_pitch) <= 6710886}, /* multiply_4_tiled_6 */
            {.suits = mc_the_i_count >= 128 &&
                      mc_the_i_count >= 8 &&
                      mc_times(mc_the_i_count, mc_the_i_count) <= 65536 &&
                      mc_the_i_count <= 2147482623,
             .inner_count = mc_the_i_count}, /* multiply_4_spread */
            {.suits = 1}, /* multiply_4_disjoint */
            {.suits = 1}, /* multiply_4_plain */
        };
        struct mc_launch mc_this =
            {.loop = &mc_loop_multiply_4, .levels = mc_levels,
             .level_count = MC_COUNT(mc_levels), .arrays = mc_arrays,
             .array_count = MC_COUNT(mc_arrays), .accesses = mc_accesses,
             .access_count = MC_COUNT(mc_accesses),
             .operations = 4.0 + (double)mc_the_i_count * 9.0, .values = mc_values,
             .value_count = MC_COUNT(mc_values), .choices = mc_choices};
        int mc_threads = mc_launch(&mc_this);
        while (mc_threads > 0) {
            if (mc_count > 0) {
                const struct mc_share mc_share = mc_share_of(&mc_this, 0, mc_count);
                int mc_first1 = 0;
                const int mc_limit1 = n;
                const long mc_step1 = 1;
                const long mc_count1 =
                    mc_first1 < mc_limit1 ? mc_trips((unsigned long)mc_limit1 - (unsigned long)mc_first1 - 1, mc_step1) : 0;
                if (mc_count1 > 0) {
                    const struct mc_share mc_share1 = mc_share_of(&mc_this, 1, mc_count1);
                    #pragma omp parallel for num_threads(mc_threads) schedule(static, 1) firstprivate(n, a, b, c)
                    for (int mc_thread = 0; mc_thread < mc_threads; mc_thread++) {
                        for (int mc_round = 0; mc_round < 8; mc_round++) {
                            const struct mc_part mc_part = mc_deal(mc_share.mc_length * mc_share1.mc_length, mc_thread, mc_threads, mc_round, 8);
                            for (long mc_row = mc_part.mc_begin / (mc_share1.mc_length); mc_row * mc_share1.mc_length < mc_part.mc_end; mc_row++) {
                                __typeof__(mc_first) i = (int)(mc_first + (mc_share.mc_skipped + mc_row));
                                (void)i;
                                const struct mc_part mc_part1 = mc_in_row(mc_part, mc_row, mc_share1.mc_length);
                                __typeof__(mc_first1) const mc_stop = (int)(mc_first1 + (mc_share1.mc_skipped + mc_part1.mc_end));
                                for (__typeof__(mc_first1) j = (int)(mc_first1 + (mc_share1.mc_skipped + mc_part1.mc_begin)); j < mc_stop; j++)
#line 6
        {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
                            }
                        }
                    }
                }
            }
            mc_threads = mc_host_finished(&mc_this);
        }
    }
#line 12
}

void mc_entry_multiply(int n, const float *a, const float *b, float *c)
{
#line 12
    MC_CALLER_IS_KNOWN = 1;
    (multiply)(n, a, b, c);
}
MC_MANNER(multiply, MC_MAY_LAUNCH);

