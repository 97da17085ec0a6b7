/* The picture: for each entry, the best time so far against trials, and a heat map of the best time
 * for each block shape. Times are multiples of the default plan's. */
#include "driver/files.h"
#include "driver/tune/results/records.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    WIDTH = 960,
    ROW_HEIGHT = 370,
    TOP = 92, /* Of both panels, in their row. */
    HEIGHT = 220,
    CURVE_LEFT = 70,
    CURVE_WIDTH = 390,
    MAP_LEFT = 560,
    MAP_WIDTH = 376,
    MOST_SIDES = 16 /* Columns, or rows, of a map. */
};

static const double HIGHEST_RATIO = 1.5; /* Slower trials are drawn at the top. */
static const char INK[] = "#1d5a96", FAULT[] = "#c0392b", GRID[] = "#e3e3e3", FAINT[] = "#666";

static const char *escaped(struct arena *arena, const char *text)
{
    struct text out = {.arena = arena};
    for (; *text; text++)
        text_print(&out, strchr("<>&", *text) ? "&#%d;" : "%c", *text);
    return text_string(&out);
}

static void label(struct text *out, double x, double y, const char *anchor, const char *colour,
                  const char *text)
{
    text_line(out, "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>", x, y, anchor,
              colour, escaped(out->arena, text));
}

static void upright_label(struct text *out, int x, const char *text)
{
    text_line(out, "<g transform='translate(%d %d) rotate(-90)'>", x, TOP + HEIGHT / 2);
    label(out, 0, 0, "middle", FAINT, text);
    text_line(out, "</g>");
}

static double ratio_of(const struct entry *entry, const struct trial *trial)
{
    return trial->seconds / entry->default_seconds;
}

/* 1, 2 or 5 times a power of ten, which cuts the range into at most six parts. */
static double tick_step(double range)
{
    const double unit = pow(10, floor(log10(range / 6)));
    return unit * (range <= 6 * unit ? 1 : range <= 12 * unit ? 2 : range <= 30 * unit ? 5 : 10);
}

/* ---- The curve */

struct frame {
    double low, high;
    int trials;
};

static double x_of(const struct frame *frame, double trial)
{
    return CURVE_LEFT + CURVE_WIDTH * trial / frame->trials;
}

static double y_of(const struct frame *frame, double ratio)
{
    return TOP + HEIGHT * (frame->high - fmin(ratio, frame->high)) / (frame->high - frame->low);
}

static struct frame draw_frame(struct text *out, const struct entry *entry)
{
    double low = 0.98, high = 1.02;
    VEC_EACH (trial, entry->trials) {
        if (trial->outcome == OUTCOME_OK) {
            low = fmin(low, ratio_of(entry, trial));
            high = fmin(fmax(high, ratio_of(entry, trial)), HIGHEST_RATIO);
        }
    }
    const double step = tick_step(high - low);
    const int first = (int)floor(low / step), last = (int)ceil(high / step);
    const struct frame frame = {first * step, last * step, entry->trials.count + 1};
    for (int tick = first; tick <= last; tick++) {
        const double y = y_of(&frame, tick * step);
        text_line(out, "<path d='M%d %.1fh%d' stroke='%s'/>", CURVE_LEFT, y, CURVE_WIDTH, GRID);
        label(out, CURVE_LEFT - 6, y + 4, "end", FAINT,
              arena_format(out->arena, tick == last && high == HIGHEST_RATIO ? "≥%g" : "%g",
                           tick * step));
    }
    for (int trial = 0; trial <= frame.trials; trial += (int)fmax(tick_step(frame.trials), 1))
        label(out, x_of(&frame, trial), TOP + HEIGHT + 16, "middle", FAINT,
              arena_format(out->arena, "%d", trial));
    label(out, CURVE_LEFT + CURVE_WIDTH / 2.0, TOP + HEIGHT + 36, "middle", FAINT, "trials");
    upright_label(out, CURVE_LEFT - 44, "time / default plan's");
    return frame;
}

static void draw_curve(struct text *out, const struct entry *entry)
{
    const struct frame frame = draw_frame(out, entry);
    label(out, CURVE_LEFT, TOP - 14, "start", "#000",
          "Best so far (line), each trial (dots) and failures (crosses)");
    text_line(out, "<path d='M%d %.1fh%d' stroke='%s' stroke-dasharray='4 4'/>", CURVE_LEFT,
              y_of(&frame, 1), CURVE_WIDTH, FAINT);
    struct text line = {.arena = out->arena};
    double best = 1;
    VEC_EACH (trial, entry->trials) {
        const double x = x_of(&frame, (double)(trial - entry->trials.items + 1));
        if (trial->outcome != OUTCOME_OK) {
            text_line(out, "<path d='M%.1f %dl6 6m0-6l-6 6' stroke='%s'/>", x - 3, TOP - 3, FAULT);
            continue;
        }
        const double ratio = ratio_of(entry, trial);
        text_line(out, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s' opacity='0.35'/>", x,
                  y_of(&frame, ratio), INK);
        if (ratio < best)
            text_print(&line, "H%.1fV%.1f", x, y_of(&frame, best = ratio));
    }
    text_line(out, "<path d='M%d %.1f%sH%d' fill='none' stroke='%s' stroke-width='2'/>", CURVE_LEFT,
              y_of(&frame, 1), text_string(&line), CURVE_LEFT + CURVE_WIDTH, INK);
}

/* ---- The heat map */

/* The values that occur along one side, in rising order. */
struct side {
    int values[MOST_SIDES], count;
};

static void add_to_side(struct side *side, int value)
{
    int at = 0;
    while (at < side->count && side->values[at] < value)
        at++;
    if (side->count == MOST_SIDES || (at < side->count && side->values[at] == value))
        return;
    memmove(&side->values[at + 1], &side->values[at], sizeof(int) * (size_t)(side->count++ - at));
    side->values[at] = value;
}

/* Where all blocks are lines, their second side is what each thread does. */
enum rows { ROWS_DEPTH, ROWS_LANES, ROWS_COPIES };

static enum rows choose_rows(const struct entry *entry)
{
    VEC_EACH (trial, entry->trials)
        if (setting_threads(&trial->setting) > trial->setting.block[X])
            return ROWS_DEPTH;
    const struct trial *fastest = fastest_trial(entry);
    return fastest && fastest->setting.lanes ? ROWS_LANES : ROWS_COPIES;
}

static int row_of(enum rows rows, const struct setting *setting)
{
    return rows == ROWS_DEPTH   ? setting->block[Y] * setting->block[Z]
           : rows == ROWS_LANES ? (setting->lanes ? setting->lanes : 1)
                                : setting_copies(setting);
}

struct cell {
    double x, y, width, height;
    int column, row;
};

static void draw_cell(struct text *out, const struct entry *entry, enum rows rows, struct cell cell)
{
    double ratio = INFINITY;
    VEC_EACH (trial, entry->trials)
        if (trial->outcome == OUTCOME_OK && trial->setting.block[X] == cell.column &&
            row_of(rows, &trial->setting) == cell.row)
            ratio = fmin(ratio, ratio_of(entry, trial));
    /* Full ink for the fastest, and half as much for each further tenth. */
    const double ink =
        isinf(ratio) ? 0
                     : 0.1 + 0.9 * exp2(-10 * (ratio / ratio_of(entry, fastest_trial(entry)) - 1));
    text_line(out,
              "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' fill-opacity='%.2f' "
              "stroke='%s'/>",
              cell.x, cell.y, cell.width, cell.height, INK, ink, GRID);
    if (!isinf(ratio))
        label(out, cell.x + cell.width / 2, cell.y + cell.height / 2 + 4, "middle",
              ink > 0.6 ? "#fff" : "#000",
              arena_format(out->arena, ratio < 10 ? "%.2f" : "%.0f", ratio));
}

static void draw_map(struct text *out, const struct entry *entry)
{
    static const char *const titles[] = {[ROWS_DEPTH] = "threads in y and z",
                                         [ROWS_LANES] = "lanes",
                                         [ROWS_COPIES] = "iterations a thread"};
    const enum rows rows = choose_rows(entry);
    struct side across = {0}, down = {0};
    VEC_EACH (trial, entry->trials) {
        add_to_side(&across, trial->setting.block[X]);
        add_to_side(&down, row_of(rows, &trial->setting));
    }
    label(out, MAP_LEFT, TOP - 14, "start", "#000",
          "Best time for each block shape (darker is faster)");
    label(out, MAP_LEFT + MAP_WIDTH / 2.0, TOP + HEIGHT + 36, "middle", FAINT, "threads in x");
    upright_label(out, MAP_LEFT - 42, titles[rows]);
    struct cell cell = {.width = MAP_WIDTH / fmax(across.count, 1),
                        .height = HEIGHT / fmax(down.count, 1)};
    for (int row = 0; row < down.count; row++) {
        cell.row = down.values[row];
        cell.y = TOP + HEIGHT - (row + 1) * cell.height;
        label(out, MAP_LEFT - 6, cell.y + cell.height / 2 + 4, "end", FAINT,
              arena_format(out->arena, "%d", cell.row));
        for (int column = 0; column < across.count; column++) {
            cell.column = across.values[column];
            cell.x = MAP_LEFT + column * cell.width;
            draw_cell(out, entry, rows, cell);
            if (!row)
                label(out, cell.x + cell.width / 2, TOP + HEIGHT + 16, "middle", FAINT,
                      arena_format(out->arena, "%d", cell.column));
        }
    }
}

static void draw_heading(struct text *out, const struct entry *entry)
{
    struct arena *arena = out->arena;
    const struct tuned_choice *choice = &entry->choice;
    text_line(out, "<g font-size='15' font-weight='bold'>");
    label(out, 20, 28, "start", "#000",
          arena_format(arena, "%s:%d, %" PRId64 " iterations on %s (%s)",
                       path_name(choice->loop.file), choice->loop.line, entry->iterations,
                       choice->occasion.model, choice->occasion.backend));
    text_line(out, "</g>");
    label(out, 20, 48, "start", FAINT,
          choice->setting
              ? arena_format(arena, "%.4g ms, from %.4g ms: %s", entry->chosen_seconds * 1e3,
                             entry->default_seconds * 1e3, describe_setting(arena, choice->setting))
              : arena_format(arena, "The default plan stays, at %.4g ms.",
                             entry->default_seconds * 1e3));
}

const char *entries_as_svg(struct arena *arena, const entry_list *entries)
{
    struct text out = {.arena = arena};
    const int height = ROW_HEIGHT * (entries->count ? entries->count : 1);
    text_line(&out,
              "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
              "font-family='sans-serif' font-size='12'>",
              WIDTH, height, WIDTH, height);
    text_line(&out, "<rect width='100%%' height='100%%' fill='#fff'/>");
    for (int at = 0; at < entries->count; at++) {
        text_line(&out, "<g transform='translate(0 %d)'>", at * ROW_HEIGHT);
        draw_heading(&out, entries->items[at]);
        draw_curve(&out, entries->items[at]);
        draw_map(&out, entries->items[at]);
        text_line(&out, "</g>");
    }
    text_line(&out, "</svg>");
    return text_string(&out);
}
