/* A plan's cost is counted in the bytes that the link could move in the same time. Small pieces pay
 * for their number, and for sending a product's panels again and again; large ones for the first
 * upload and the last download, which overlap nothing. */
#include "rt/stream/plan.h"

#include <math.h>
#include <string.h>

#include "rt/data/residency.h"
#include "rt/launch/part.h"
#include "rt/stream/reach.h"
#include "rt/stream/rows.h"
#include "rt/stream/window.h"
#include "rt/support/box.h"

enum {
    PIECE_COST = 2 << 20, /* Of the calls for one piece. */
    ROW_COST = 512,       /* Of each row of a strided copy. */
    STEPS_PER_BYTE = 500, /* Of an inner loop, while the link moves one byte. */
    MOST_PIECES = 1 << 22,
    SAMPLES = 3, /* The pieces that an estimate looks at. */
    MOST_SEARCHES = 6,
    MIRROR_SLACK = MC_ALIGNMENT + sizeof(int) /* For its alignment, and its last word. */
};

/* ---- Pieces */

static long lead_of(const struct mc_plan *plan, int level)
{
    return plan->shape->levels[level].lead;
}

long mc_pieces_along(const struct mc_plan *plan, int cut)
{
    int level = plan->cuts[cut].level;
    return level < 0 ? 1 : mc_divide_up(plan->shape->levels[level].count, plan->cuts[cut].count);
}

long mc_count_pieces(const struct mc_plan *plan)
{
    return mc_product(mc_pieces_along(plan, MC_OUTER), mc_pieces_along(plan, MC_INNER));
}

static void narrow_by_formulas(const struct mc_plan *plan, struct mc_job *piece, bool is_estimate)
{
    for (int a = 0; a < piece->launch->array_count; a++) {
        if (!plan->bundles[a].has_formula)
            continue;
        struct mc_span reach = mc_reach_of(piece, a, is_estimate);
        for (int i = 0; i < piece->launch->access_count; i++) {
            struct mc_span *span = &piece->touches[i].span;
            if (piece->launch->accesses[i].array == a)
                *span = mc_meet(*span, reach) ? mc_clip(*span, reach) : (struct mc_span){0};
        }
    }
    mc_sum_up_regions(piece);
}

struct mc_job *mc_piece_at(const struct mc_plan *plan, long index, bool is_estimate)
{
    const struct mc_launch *launch = plan->whole->launch;
    long row = mc_pieces_along(plan, MC_INNER), places[MC_CUTS] = {index / row, index % row};
    struct mc_span box[launch->level_count];
    mc_whole_box(launch, box);
    for (int c = 0; c < MC_CUTS; c++) {
        struct mc_piece_cut cut = plan->cuts[c];
        if (cut.level < 0)
            continue;
        long start = places[c] * cut.count - lead_of(plan, cut.level);
        box[cut.level] = mc_clip(box[cut.level], (struct mc_span){start, start + cut.count});
    }
    struct mc_job *piece = mc_part_of(plan->whole, box);
    for (int a = 0; a < launch->array_count; a++)
        piece->regions[a].table = plan->whole->regions[a].table;
    narrow_by_formulas(plan, piece, is_estimate);
    return piece;
}

/* ---- What a plan needs and costs */

/* Of one bundle, over the pieces that were looked at. */
struct demand {
    long largest;
    double up, down;
};

struct search {
    struct mc_plan *plan;
    long budget;
    double piece_cost;
    long *whole_bytes;       /* What each bundle takes if it stays. */
    double cost_of_one_pass; /* With something to spare. */
    struct mc_piece_cut best[MC_CUTS];
    double best_cost;
    struct mc_need least;
};

static bool is_cut(const struct mc_plan *plan, int array)
{
    return plan->bundles[array].leader == array && !plan->bundles[array].is_uncut;
}

static double cost_of(struct mc_rectangle rectangle)
{
    return (double)mc_rectangle_bytes(rectangle) + (double)mc_length(rectangle.rows) * ROW_COST;
}

static void add_demands(const struct mc_plan *plan, long index, bool is_estimate,
                        struct demand *demands)
{
    struct mc_job *piece = mc_piece_at(plan, index, is_estimate);
    for (int a = 0; a < piece->launch->array_count; a++) {
        struct demand *demand = &demands[a];
        if (is_cut(plan, a) && piece->regions[a].table) {
            long bytes = mc_rows_bytes(piece, a, is_estimate);
            demand->largest = mc_max(demand->largest, bytes);
            demand->up += (double)bytes;
            demand->down += plan->bundles[a].is_written ? (double)bytes : 0;
        } else if (is_cut(plan, a)) {
            struct mc_window window = mc_window_of(piece, plan->bundles, a);
            demand->largest = mc_max(demand->largest, window.bytes);
            demand->up += cost_of(window.sent);
            demand->down += cost_of(window.written);
        }
    }
    mc_free_part(piece);
}

/* The first piece, one in the middle, and the last that is not cut short. */
static long sample_index(const struct mc_plan *plan, int sample)
{
    long index = 0;
    for (int c = 0; c < MC_CUTS; c++) {
        long count = mc_pieces_along(plan, c);
        index = index * count + mc_max(count - 2, 0) * sample / (SAMPLES - 1);
    }
    return index;
}

static bool moves_with(const struct mc_plan *plan, int leader, int cut)
{
    return mc_pieces_along(plan, cut) > 1 &&
           mc_bundle_moves(plan->whole, plan->bundles, leader, plan->cuts[cut].level);
}

static struct mc_room choose_room(const struct search *search, int leader, struct demand demand)
{
    const struct mc_plan *plan = search->plan;
    bool is_written = plan->bundles[leader].is_written;
    struct mc_room room = {1, mc_round_up(demand.largest + 1, sizeof(int)),
                           !is_written && !moves_with(plan, leader, MC_INNER)};
    /* Rows come home before the next piece starts. */
    if (plan->overlaps && !room.is_panel && !(is_written && plan->whole->regions[leader].table))
        room.slots += (demand.up > 0) + (demand.down > 0);
    bool stays = !is_cut(plan, leader) || mc_count_pieces(plan) == 1 ||
                 search->whole_bytes[leader] <= room.slots * room.bytes;
    return stays ? (struct mc_room){0} : room;
}

static long mirror_bytes(struct mc_span span, struct mc_span object)
{
    if (mc_is_empty(span))
        return 0;
    return mc_length(span) + MIRROR_SLACK +
           (mc_is_empty(object) ? 0 : (span.low - object.low) % MC_WINDOW_UNIT);
}

static bool stays(const struct mc_plan *plan, int array)
{
    return !plan->rooms[plan->bundles[array].leader].slots &&
           !mc_array_is(plan->whole, array, MC_ARRAY_WATCHED);
}

/* Arrays that stay, and that lie in one object, have one mirror. The first of them counts it. */
static long resident_bytes(const struct search *search, int array)
{
    const struct mc_plan *plan = search->plan;
    const struct mc_region *regions = plan->whole->regions;
    struct mc_span object = regions[array].object.span, span = regions[array].span;
    if (regions[array].table)
        return search->whole_bytes[array];
    for (int a = 0; a < plan->whole->launch->array_count && !mc_is_empty(object); a++) {
        if (!stays(plan, a) || !mc_same_span(regions[a].object.span, object))
            continue;
        if (a < array)
            return 0;
        span = mc_hull(span, regions[a].span);
    }
    return mirror_bytes(span, object);
}

/* Sets the plan's rooms, bytes and cost: from a few pieces, or from all. */
static void evaluate(const struct search *search, bool is_estimate)
{
    struct mc_plan *plan = search->plan;
    int count = plan->whole->launch->array_count;
    long pieces = mc_count_pieces(plan), seen = is_estimate ? SAMPLES : pieces;
    struct demand demands[count + 1];
    memset(demands, 0, sizeof demands);
    for (long s = 0; s < seen; s++)
        add_demands(plan, is_estimate ? sample_index(plan, (int)s) : s, is_estimate, demands);
    for (int a = 0; a < count; a++)
        plan->rooms[a] = choose_room(search, a, demands[a]);

    plan->need = (struct mc_need){plan->workspace, -1};
    plan->cost = (double)pieces * search->piece_cost;
    for (int a = 0; a < count; a++) {
        struct mc_room room = plan->rooms[a];
        long bytes = stays(plan, a) ? resident_bytes(search, a) : room.slots * room.bytes;
        long loads = room.is_panel ? mc_pieces_along(plan, MC_OUTER) : pieces;
        long exposed = room.slots > 1 ? 1 : loads;
        plan->need.bytes = mc_min(plan->need.bytes + bytes, MC_FAR);
        plan->cost += room.slots ? (demands[a].up + demands[a].down) / (double)seen *
                                       (double)(loads + exposed)
                                 : (double)bytes * (plan->bundles[a].is_written ? 2 : 1);
    }
    for (int a = 0; a < count; a++)
        if (stays(plan, a) && resident_bytes(search, a) > plan->need.bytes / 2)
            plan->need.culprit = a;
}

/* ---- The search */

static long least_count(const struct mc_plan *plan)
{
    return plan->is_plain ? 1 : MC_SLICE_UNIT;
}

/* The next smaller count, which cuts the level evenly, and into whole blocks where it can; or 0. */
static long smaller_count(const struct mc_plan *plan, struct mc_piece_cut cut)
{
    long total = plan->shape->levels[cut.level].count, block = mc_span_of(plan->shape, cut.level);
    long least = least_count(plan);
    for (long parts = mc_divide_up(total, cut.count) + 1; cut.count > least;
         parts += parts / 4 + 1) {
        long count = mc_divide_up(total, parts + parts / 4);
        long unit = count >= block && block % MC_SLICE_UNIT == 0 ? block
                    : count >= MC_SLICE_UNIT                     ? MC_SLICE_UNIT
                                                                 : least;
        if (mc_round_up(count, unit) < cut.count)
            return mc_round_up(count, unit);
    }
    return 0;
}

/* The cost of the plan as it is cut now; infinite if it does not fit. */
static double try_cuts(struct search *search)
{
    struct mc_plan *plan = search->plan;
    evaluate(search, true);
    search->least = mc_lesser_need(search->least, plan->need);
    if (plan->need.bytes > search->budget)
        return INFINITY;
    if (plan->cost < search->best_cost) {
        search->best_cost = plan->cost;
        memcpy(search->best, plan->cuts, sizeof search->best);
    }
    return plan->cost;
}

/* Whether the smallest pieces that this cut and any inside it can make are small enough. */
static bool may_fit(struct search *search, int which)
{
    struct mc_plan *plan = search->plan;
    for (int c = which; c < MC_CUTS; c++)
        plan->cuts[c].count = least_count(plan);
    evaluate(search, true);
    if (plan->need.bytes > search->budget)
        search->least = mc_lesser_need(search->least, plan->need);
    return plan->need.bytes <= search->budget;
}

/* Makes one cut ever finer, until that has made a plan that fits dearer twice. */
static double refine(struct search *search, int which)
{
    struct mc_plan *plan = search->plan;
    struct mc_piece_cut *cut = &plan->cuts[which];
    double best = INFINITY;
    if (!may_fit(search, which))
        return best;
    cut->count = plan->shape->levels[cut->level].count;
    for (int setbacks = 0; setbacks < 2 && (cut->count = smaller_count(plan, *cut)) > 0;) {
        if ((which == MC_OUTER ? mc_pieces_along(plan, which) : mc_count_pieces(plan)) >
            MOST_PIECES)
            break;
        double cost = which == MC_OUTER ? refine(search, MC_INNER) : try_cuts(search);
        setbacks += cost > best;
        best = cost < best ? cost : best;
    }
    return best;
}

static void try_levels(struct search *search)
{
    struct mc_plan *plan = search->plan;
    const struct mc_launch *launch = plan->whole->launch;
    plan->cuts[MC_OUTER] = plan->cuts[MC_INNER] = (struct mc_piece_cut){-1, 0};
    if (try_cuts(search) < INFINITY)
        return;
    /* Pieces of the outermost level alone come in the order of their iterations. */
    int levels = launch->loop->keeps_latest ? 1 : launch->level_count;
    for (int inner = 0; inner < levels; inner++) {
        plan->cuts[MC_INNER].level = inner;
        refine(search, MC_INNER);
    }
    /* A second cut cannot beat a plan that moves everything only once. */
    if (search->best_cost < search->cost_of_one_pass)
        return;
    for (int outer = 0; outer < levels; outer++)
        for (int inner = 0; inner < levels; inner++) {
            plan->cuts[MC_OUTER].level = outer;
            plan->cuts[MC_INNER].level = inner;
            if (outer != inner)
                refine(search, MC_OUTER);
        }
}

/* Besides its calls, each piece leaves part of the device idle while its last blocks finish. */
static double piece_cost(const struct mc_plan *plan, int units)
{
    const struct mc_launch *launch = plan->whole->launch;
    double longest = 1;
    for (int i = 0; i < launch->access_count; i++) {
        double steps = 1;
        for (int d = 0; d < launch->accesses[i].inner_count; d++)
            steps *= (double)launch->accesses[i].inner[d].count;
        longest = steps > longest && plan->whole->touches[i].has_box ? steps : longest;
    }
    double work = (double)mc_iteration_count(launch->levels, launch->level_count) * longest;
    return PIECE_COST +
           work / STEPS_PER_BYTE * units / (double)mc_max(mc_count_blocks(plan->shape), units);
}

static void measure_wholes(struct search *search)
{
    const struct mc_job *whole = search->plan->whole;
    for (int leader = 0; leader < whole->launch->array_count; leader++) {
        struct mc_span hull = {0};
        for (int a = leader; a < whole->launch->array_count; a++)
            if (search->plan->bundles[a].leader == leader)
                hull = mc_hull(hull, whole->regions[a].span);
        search->whole_bytes[leader] =
            whole->regions[leader].table ? mc_table_bytes(whole, leader) : mc_length(hull);
        search->cost_of_one_pass += 1.5 * (double)search->whole_bytes[leader] *
                                    (search->plan->bundles[leader].is_written ? 2 : 1);
    }
}

bool mc_find_plan(struct mc_plan *plan, long budget, int units)
{
    long whole_bytes[plan->whole->launch->array_count + 1];
    struct search search = {plan, budget, piece_cost(plan, units), whole_bytes,
                            .least = {MC_FAR, -1}};
    measure_wholes(&search);
    /* Some piece may need more than the few that the search looks at. It then aims lower. */
    struct mc_need proven = search.least;
    for (int left = MOST_SEARCHES; left > 0; left--, search.budget /= 2) {
        search.best_cost = INFINITY;
        try_levels(&search);
        if (search.best_cost == INFINITY)
            break;
        memcpy(plan->cuts, search.best, sizeof plan->cuts);
        evaluate(&search, false);
        if (plan->need.bytes <= budget)
            return true;
        proven = mc_lesser_need(proven, plan->need);
    }
    plan->need = proven.bytes < MC_FAR ? proven : search.least;
    return false;
}
