#include "rt/data/transient.h"

#include <stdlib.h>
#include <string.h>

#include "rt/profile/causes.h"

enum {
    KEPT_BYTES = 1 << 20, /* Larger copies of what was sent are freed after the launch. */
    STEP = 64             /* Unchanged bytes are skipped this many at a time. */
};

struct transient {
    struct mc_mirror *mirror;
    struct mc_span span;
    enum mc_transient_use use;
    long copy_at; /* For MC_TRANSIENT_WRITE: where it is in `sent` and in `returned`. */
};

struct mc_ranges mc_in_flight;

static MC_LIST(struct transient) transients;
static MC_LIST(char) sent, returned;

void mc_add_transient(struct mc_mirror *mirror, struct mc_span span, enum mc_transient_use use)
{
    if (!mc_is_empty(span))
        MC_PUSH(transients, (struct transient){mirror, span, use, 0});
}

static int by_place(const void *left, const void *right)
{
    const struct transient *a = left, *b = right;
    if (a->mirror != b->mirror)
        return mc_compare(mc_address(a->mirror), mc_address(b->mirror));
    return mc_compare(a->span.low, b->span.low);
}

static void merge_transients(void)
{
    qsort(transients.items, transients.count, sizeof *transients.items, by_place);
    long kept = 1;
    for (long i = 1; i < transients.count; i++) {
        struct transient *last = &transients.items[kept - 1], next = transients.items[i];
        if (last->mirror == next.mirror && mc_meet(last->span, next.span)) {
            last->span = mc_hull(last->span, next.span);
            last->use = last->use == next.use ? next.use : MC_TRANSIENT_WRITE;
        } else {
            transients.items[kept++] = next;
        }
    }
    transients.count = kept;
}

/* A transient span may hold bytes of other objects, and of other threads. Reading those is
 * harmless here, but a sanitizer would object. */
__attribute__((no_sanitize("address", "thread"))) static void copy_unseen(char *to,
                                                                          struct mc_span span)
{
    typedef char block __attribute__((vector_size(16), aligned(1), may_alias));
    long done = 0;
    for (; done + (long)sizeof(block) <= mc_length(span); done += sizeof(block))
        *(block *)(to + done) = *(const volatile block *)mc_pointer(span.low + done);
    for (; done < mc_length(span); done++)
        to[done] = *(const volatile char *)mc_pointer(span.low + done);
}

static void queue(enum mc_direction direction, const struct transient *transient, char *host)
{
    mc_blame_copy(direction, transient->mirror, transient->span);
    mc_queue_transfer(direction, (struct mc_piece){.buffer = transient->mirror->buffer,
                                                   .offset = mc_device_offset(transient->mirror,
                                                                              transient->span.low),
                                                   .bytes = mc_length(transient->span),
                                                   .host = host});
}

void mc_send_transients(void)
{
    if (transients.count == 0)
        return;
    merge_transients();
    sent.count = 0;
    for (struct transient *transient = transients.items;
         transient < transients.items + transients.count; transient++) {
        mc_claim(transient->use == MC_TRANSIENT_READ ? MC_HOST_READS : MC_HOST_WRITES,
                 transient->span);
        transient->copy_at = sent.count;
        if (transient->use == MC_TRANSIENT_WRITE)
            sent.count += mc_length(transient->span);
    }
    mc_flush_transfers(MC_TO_HOST);
    MC_RESERVE(sent, sent.count);
    MC_RESERVE(returned, sent.count);
    for (const struct transient *transient = transients.items;
         transient < transients.items + transients.count; transient++) {
        if (transient->use == MC_TRANSIENT_READ) {
            queue(MC_TO_DEVICE, transient, mc_pointer(transient->span.low));
        } else if (transient->use == MC_TRANSIENT_WRITE) {
            copy_unseen(sent.items + transient->copy_at, transient->span);
            queue(MC_TO_DEVICE, transient, sent.items + transient->copy_at);
        }
    }
}

void mc_write_changes(struct mc_span span, const char *before, const char *after)
{
    volatile char *home = mc_pointer(span.low);
    for (long start = 0; start < mc_length(span); start += STEP) {
        long end = mc_min(start + STEP, mc_length(span));
        if (memcmp(before + start, after + start, end - start) != 0)
            for (long i = start; i < end; i++)
                if (before[i] != after[i])
                    home[i] = after[i];
    }
}

void mc_fetch_transients(void)
{
    if (transients.count == 0)
        return;
    for (const struct transient *transient = transients.items;
         transient < transients.items + transients.count; transient++)
        if (transient->use != MC_TRANSIENT_READ)
            queue(MC_TO_HOST, transient,
                  transient->use == MC_TRANSIENT_WRITE ? returned.items + transient->copy_at
                                                       : mc_pointer(transient->span.low));
    mc_flush_transfers(MC_TO_HOST);
    for (const struct transient *transient = transients.items;
         transient < transients.items + transients.count; transient++)
        if (transient->use == MC_TRANSIENT_WRITE)
            mc_write_changes(transient->span, sent.items + transient->copy_at,
                             returned.items + transient->copy_at);
    transients.count = 0;
    if (sent.capacity > KEPT_BYTES) {
        mc_free(sent.items);
        mc_free(returned.items);
        sent = returned = (__typeof__(sent)){0};
    }
}
