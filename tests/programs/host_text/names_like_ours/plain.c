extern double mc_count, mc_table[10][10];
int mc_limit = 9;

double mc_summed(void)
{
    return mc_count + mc_table[8][9];
}
