#include "parser/decl/layout.h"

#include "support/integer.h"

static const int64_t MOST_BITS = 16 * LARGEST_OBJECT; /* Adding one more member cannot overflow. */

static int capped(int align, int pack)
{
    return pack && align > pack ? pack : align;
}

static int field_align(const struct field *field, int pack)
{
    int align = field->is_packed ? 1 : type_align(field->member->type);
    return capped(field->align > align ? field->align : align, pack);
}

/* gcc places such a bit-field as a plain integer of its width. That only makes a difference where
 * a typedef has changed the alignment of its type. */
static bool is_whole_integer(const struct field *field, int64_t bit)
{
    int width = field->member->bit_width;
    return width >= 8 && is_power_of_two(width) && bit % width == 0 && !field->is_packed;
}

/* A bit-field follows on at once, unless it would then straddle two objects of its type. */
static int64_t bit_field_start(const struct field *field, int64_t bit, int pack)
{
    const struct member *member = field->member;
    int64_t unit = 8 * (int64_t)type_align(member->type);
    bool may_move = !field->is_packed && !pack && !is_whole_integer(field, bit);
    if (field->align)
        bit = round_up(bit, 8 * (int64_t)capped(field->align, member->bit_width ? pack : 0));
    bool straddles = round_up(bit % unit + member->bit_width, unit) > 8 * type_size(member->type);
    if (member->bit_width == 0 || (straddles && may_move))
        return round_up(bit, unit);
    return bit;
}

/* Returns the bit after it. `*align` becomes what it asks of the whole. */
static int64_t place_bit_field(const struct field *field, int64_t bit, struct layout_rules rules,
                               int *align)
{
    struct member *member = field->member;
    struct field asked = *field;
    if (is_whole_integer(field, bit) && member->bit_width / 8 > asked.align)
        asked.align = member->bit_width / 8;
    bit = bit_field_start(field, bit, rules.pack);
    member->align = field_align(field, rules.pack);

    /* Under `#pragma pack`, gcc ignores a bit-field's packed attribute for this. */
    asked.is_packed &= !rules.pack && member->bit_width;
    if (!member->name && !rules.padding_aligns)
        *align = 1;
    else
        *align = field_align(&asked, member->bit_width ? rules.pack : 0);

    int64_t size = type_size(member->type);
    member->is_packed =
        member->align < size || field->is_packed || bit % (8 * size) + member->bit_width > 8 * size;
    member->offset = member->is_packed ? bit / 8 : bit / (8 * size) * size;
    member->bit_offset = (int)(bit - 8 * member->offset);
    return bit + member->bit_width;
}

static int64_t place_member(const struct field *field, int64_t bit, struct layout_rules rules,
                            int *align)
{
    struct member *member = field->member;
    *align = member->align = field_align(field, rules.pack);
    member->offset = round_up(bit, 8 * (int64_t)*align) / 8;
    member->is_packed = *align < type_align(member->type);
    int64_t size = type_size(member->type);
    return 8 * (member->offset + (size < 0 ? 0 : size));
}

bool lay_out(struct tag *tag, field_list fields, struct layout_rules rules)
{
    int64_t end = 0;
    tag->align = rules.align ? rules.align : 1;
    tag->is_complete = true;
    VEC_EACH (field, fields) {
        int align;
        int64_t start = rules.is_union ? 0 : end;
        int64_t after = field->member->is_bit_field ? place_bit_field(field, start, rules, &align)
                                                    : place_member(field, start, rules, &align);
        if (after > MOST_BITS)
            return false;
        end = after > end ? after : end;
        tag->align = align > tag->align ? align : tag->align;
    }
    tag->size = round_up(end, 8 * (int64_t)tag->align) / 8;
    return true;
}
