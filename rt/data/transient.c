#include "rt/data/transient.h"

#include <stdlib.h>
#include <string.h>

#include "rt/profile/causes.h"

enum { KEPT_BYTES = 1 << 20, STEP = 64 };

struct loan {
    struct mc_mirror *mirror;
    struct mc_span span;
    enum mc_loan_kind kind;
    long copy_at; /* For MC_LOAN_WRITE: where it is in `sent` and in `returned`. */
};

struct mc_ranges mc_in_flight;

static MC_LIST(struct loan) loans;
static MC_LIST(char) sent, returned;

void mc_lend(struct mc_mirror *mirror, struct mc_span span, enum mc_loan_kind kind)
{
    if (!mc_is_empty(span))
        MC_PUSH(loans, (struct loan){mirror, span, kind, 0});
}

static int by_place(const void *left, const void *right)
{
    const struct loan *a = left, *b = right;
    if (a->mirror != b->mirror)
        return mc_address(a->mirror) < mc_address(b->mirror) ? -1 : 1;
    return (a->span.low > b->span.low) - (a->span.low < b->span.low);
}

static void merge_loans(void)
{
    qsort(loans.items, loans.count, sizeof *loans.items, by_place);
    long kept = 1;
    for (long i = 1; i < loans.count; i++) {
        struct loan *last = &loans.items[kept - 1], next = loans.items[i];
        if (last->mirror == next.mirror && mc_meet(last->span, next.span)) {
            last->span = mc_hull(last->span, next.span);
            last->kind = last->kind == next.kind ? next.kind : MC_LOAN_WRITE;
        } else {
            loans.items[kept++] = next;
        }
    }
    loans.count = kept;
}

/* A span that is lent may hold bytes of other objects, and of other threads. Reading those is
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

static void queue(enum mc_direction direction, const struct loan *loan, char *host)
{
    mc_blame_copy(direction, loan->mirror, loan->span);
    mc_queue_transfer(direction,
                      (struct mc_piece){.buffer = loan->mirror->buffer,
                                        .offset = mc_device_offset(loan->mirror, loan->span.low),
                                        .bytes = mc_length(loan->span),
                                        .host = host});
}

void mc_send_loans(void)
{
    if (loans.count == 0)
        return;
    merge_loans();
    sent.count = 0;
    for (struct loan *loan = loans.items; loan < loans.items + loans.count; loan++) {
        mc_claim(loan->kind == MC_LOAN_READ ? MC_HOST_READS : MC_HOST_WRITES, loan->span);
        loan->copy_at = sent.count;
        if (loan->kind == MC_LOAN_WRITE)
            sent.count += mc_length(loan->span);
    }
    mc_flush_transfers(MC_TO_HOST);
    MC_RESERVE(sent, sent.count);
    MC_RESERVE(returned, sent.count);
    for (const struct loan *loan = loans.items; loan < loans.items + loans.count; loan++) {
        if (loan->kind == MC_LOAN_READ) {
            queue(MC_TO_DEVICE, loan, mc_pointer(loan->span.low));
        } else if (loan->kind == MC_LOAN_WRITE) {
            copy_unseen(sent.items + loan->copy_at, loan->span);
            queue(MC_TO_DEVICE, loan, sent.items + loan->copy_at);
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

void mc_return_loans(void)
{
    if (loans.count == 0)
        return;
    for (const struct loan *loan = loans.items; loan < loans.items + loans.count; loan++)
        if (loan->kind != MC_LOAN_READ)
            queue(MC_TO_HOST, loan,
                  loan->kind == MC_LOAN_WRITE ? returned.items + loan->copy_at
                                              : mc_pointer(loan->span.low));
    mc_flush_transfers(MC_TO_HOST);
    for (const struct loan *loan = loans.items; loan < loans.items + loans.count; loan++)
        if (loan->kind == MC_LOAN_WRITE)
            mc_write_changes(loan->span, sent.items + loan->copy_at,
                             returned.items + loan->copy_at);
    loans.count = 0;
    if (sent.capacity > KEPT_BYTES) {
        mc_free(sent.items);
        mc_free(returned.items);
        sent = returned = (__typeof__(sent)){0};
    }
}
