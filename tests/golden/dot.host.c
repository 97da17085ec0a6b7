/* The host code that mesicc made of dot.mc. */
#include "mc_rt.h"

MC_HAS_CUDA_CODE
__asm__(".pushsection .rodata\n.balign 16\n"
        "mc_cuda_fatbin: .incbin \"dot.fatbin\"\n"
        ".byte 0\n.popsection");
extern const char mc_cuda_fatbin[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata\n.balign 16\n"
        "mc_opencl_source: .incbin \"dot.cl\"\n"
        ".byte 0\n.popsection");
extern const char mc_opencl_source[] __attribute__((visibility("hidden")));
static struct mc_module mc_module = {.cuda_fatbin = mc_cuda_fatbin, .opencl_source = mc_opencl_source};
/* The loop of line 5, for MC_CHECK. */
static const struct mc_replay_step mc_steps_of_dot_5[] = {
    {MC_OP_ARRAY, 0, 1, 0, 0, 0}, {MC_OP_ARGUMENT, MC_I32, 5, 0, 0, 0},
    {MC_OP_ARRAY, 0, 7, 1, 0, 0}, {MC_OP_ARRAY, 0, 9, 2, 0, 0}, {MC_OP_SET, 0, 13, 0, 1, 0},
    {MC_OP_GET, MC_F64, 2, 1, 0, 0}, {MC_OP_MOVE, 0, 3, 2, 0, 0}, {MC_OP_MOVE, 0, 4, 0, 0, 0},
    {MC_OP_ENTER, 0, 0, 0, 0, 0}, {MC_OP_LT, MC_I32, 6, 4, 5, 0}, {MC_OP_UNLESS, 0, 0, 6, 0, 21},
    {MC_OP_NEXT, 0, 0, 0, 0, 0}, {MC_OP_ITERATE, 0, 0, 0, 0, 18}, {MC_OP_GET, MC_F64, 8, 7, 4, 1},
    {MC_OP_GET, MC_F64, 10, 9, 4, 2}, {MC_OP_MUL, MC_F64, 11, 8, 10, 0},
    {MC_OP_ADD, MC_F64, 12, 3, 11, 0}, {MC_OP_MOVE, 0, 3, 12, 0, 0},
    {MC_OP_ADD, MC_I32, 14, 4, 13, 0}, {MC_OP_MOVE, 0, 4, 14, 0, 0}, {MC_OP_JUMP, 0, 0, 0, 0, 9},
    {MC_OP_LEAVE, 0, 0, 0, 0, 0}, {MC_OP_PUT, MC_F64, 3, 1, 0, 3}, {MC_OP_END, 0, 0, 0, 0, 0},
};
static const struct mc_replay_site mc_sites_of_dot_5[] = {
    {0, 5, MC_ALONE}, {0, 7, MC_ALONE}, {0, 7, MC_ALONE}, {0, 5, MC_REDUCED},
};
static const struct mc_replay_layout mc_layouts_of_dot_5[] = {
    {MC_F64, 8, 0, 0, 0, 0},
};
static const struct mc_replay_variable mc_variables_of_dot_5[] = {
    {0, 8, MC_IS_SINGLE, 0, 0, 0}, {0, 8, 0, 0, 0, 0}, {0, 8, 0, 0, 0, 0},
};
static const struct mc_replay_index mc_indices_of_dot_5[] = {
    {"i", 4, MC_I32},
};
static const struct mc_replay mc_replay_of_dot_5 =
    {.steps = mc_steps_of_dot_5, .sites = mc_sites_of_dot_5,
     .layouts = mc_layouts_of_dot_5, .variables = mc_variables_of_dot_5,
     .indices = mc_indices_of_dot_5, .register_count = 15, .site_count = 4,
     .array_count = 3, .index_count = 1};
static const struct mc_kernel mc_kernels_dot_5[] = {
    {.name = "dot_5_wide", .combine = "dot_5_wide_combine",
     .flags = MC_KERNEL_DISJOINT | MC_KERNEL_STRIDES, .axis_level = {0, -1, -1},
     .widest_x = 128, .span = {2, 1, 1}, .lanes = 1,
     .min_blocks_per_100_units = 400, .blocks_per_unit = 8, .shared_bytes = 8192},
    {.name = "dot_5_coarse", .combine = "dot_5_coarse_combine",
     .flags = MC_KERNEL_DISJOINT | MC_KERNEL_STRIDES, .axis_level = {0, -1, -1},
     .widest_x = 128, .span = {4, 1, 1}, .lanes = 1,
     .min_blocks_per_100_units = 400, .blocks_per_unit = 8, .shared_bytes = 8192},
    {.name = "dot_5_plain", .combine = "dot_5_plain_combine",
     .flags = MC_KERNEL_STRIDES, .axis_level = {0, -1, -1}, .widest_x = 128,
     .span = {1, 1, 1}, .lanes = 1, .blocks_per_unit = 8, .shared_bytes = 8192},
};
static struct mc_loop mc_loop_dot_5 =
    {.file = "dot.mc", .line = 5, .module = &mc_module,
     .replay = &mc_replay_of_dot_5, .kernels = mc_kernels_dot_5,
     .kernel_count = 3, .host_levels = 1};

#line 1 "dot.mc"
// A reduction.
double dot(int n, const double *x, const double *y)
{ MC_ANY_CALLER;
    double sum = 0;
    { /* The parallel loop of line 5: libmc chooses where it runs. */
        int mc_first = 0;
        const int mc_limit = n;
        const long mc_step = 1;
        const long mc_count =
            mc_first < mc_limit ? mc_trips((unsigned long)mc_limit - (unsigned long)mc_first - 1, mc_step) : 0;
        const long mc_the_i_count = mc_max(n, 0);
        const struct mc_level mc_levels[] = {
            {.step = 1, .count = mc_the_i_count, .index_size = 4}, /* i */
        };
        struct mc_array mc_arrays[] = {
            {.name = "sum", .pointer = (&sum), .flags = MC_ARRAY_VARIABLE, .extent = &sum,
             .extent_bytes = sizeof sum, .merge = {MC_MERGE_SUM, 8, MC_REAL}},
            {.name = "x", .pointer = x},
            {.name = "y", .pointer = y},
        };
        const struct mc_access mc_accesses[] = {
            {.array = 0 /* sum */, .flags = MC_READ | MC_WRITE | MC_ATOMIC | MC_EXACT,
             .size = 8},
            {.array = 1 /* x */, .flags = MC_READ | MC_EXACT, .size = 8,
             .level_strides = (const long[]){8}},
            {.array = 2 /* y */, .flags = MC_READ | MC_EXACT, .size = 8,
             .level_strides = (const long[]){8}},
        };
        const struct mc_value mc_values[] = {
            MC_VALUE(int, n),
        };
        const struct mc_choice mc_choices[] = {
            {.suits = ((long)(double *)x & 15) == 0 &&
                      ((long)(double *)y & 15) == 0,
             .combine_blocks = 1, .scratch = (const struct mc_scratch[]){{8, 0}},
             .scratch_count = 1}, /* dot_5_wide */
            {.suits = 1, .combine_blocks = 1,
             .scratch = (const struct mc_scratch[]){{8, 0}}, .scratch_count = 1}, /* dot_5_coarse */
            {.suits = 1, .combine_blocks = 1,
             .scratch = (const struct mc_scratch[]){{8, 0}}, .scratch_count = 1}, /* dot_5_plain */
        };
        struct mc_launch mc_this =
            {.loop = &mc_loop_dot_5, .levels = mc_levels,
             .level_count = MC_COUNT(mc_levels), .arrays = mc_arrays,
             .array_count = MC_COUNT(mc_arrays), .accesses = mc_accesses,
             .access_count = MC_COUNT(mc_accesses), .operations = 5.0,
             .values = mc_values, .value_count = MC_COUNT(mc_values),
             .choices = mc_choices};
        int mc_threads = mc_launch(&mc_this);
        while (mc_threads > 0) {
            if (mc_count > 0) {
                const struct mc_share mc_share = mc_share_of(&mc_this, 0, mc_count);
                __typeof__(sum) mc_all_sum = sum;
                #pragma omp parallel for num_threads(mc_threads) schedule(static, 1) ordered firstprivate(n, x, y)
                for (int mc_thread = 0; mc_thread < mc_threads; mc_thread++) {
                    __typeof__(sum) sum = mc_thread == 0 ? mc_all_sum : 0;
                    {
                        const struct mc_part mc_part = mc_deal(mc_share.mc_length, mc_thread, mc_threads, 0, 1);
                        __typeof__(mc_first) const mc_stop = (int)(mc_first + (mc_share.mc_skipped + mc_part.mc_end));
                        for (__typeof__(mc_first) i = (int)(mc_first + (mc_share.mc_skipped + mc_part.mc_begin)); i < mc_stop; i++)
#line 7
        sum += x[i] * y[i];
                    }
                    #pragma omp ordered
                    {
                        if (mc_thread == 0)
                            mc_all_sum = sum;
                        else
                            mc_all_sum = mc_all_sum + sum;
                    }
                }
                sum = mc_all_sum;
            }
            mc_threads = mc_host_finished(&mc_this);
        }
    }
#line 8
    return sum;
}

double mc_entry_dot(int n, const double *x, const double *y)
{
#line 9
    MC_CALLER_IS_KNOWN = 1;
    return (dot)(n, x, y);
}
MC_MANNER(dot, MC_MAY_LAUNCH);

