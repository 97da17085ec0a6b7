/* Memory that is lent to the device for one launch, and of which nothing stays there.
 *
 * That is all unknown or transient memory, and also, while other host threads run, any span that a
 * loop touches only in part: the rest may be theirs. A copy of what was lent is kept, and only the
 * bytes that the loop changed are written back. So a loan never undoes another thread's write, and
 * never writes to a page that the loop left alone. */
#ifndef RT_DATA_TRANSIENT_H
#define RT_DATA_TRANSIENT_H

#include "rt/data/mirror.h"

enum mc_loan_kind {
    MC_LOAN_READ,
    MC_LOAN_WRITE,
    MC_LOAN_OVERWRITE /* Every byte is written, and none is read. */
};

/* Bytes that a library may write at any moment, such as those of a receive that has been posted.
 * They are always lent, since a loop's span may have them in its gaps. */
extern struct mc_ranges mc_in_flight;

void mc_lend(struct mc_mirror *mirror, struct mc_span span, enum mc_loan_kind kind);
void mc_send_loans(void);
void mc_return_loans(void);

/* Stores in `span` only those bytes of `after` that differ from `before`. */
void mc_write_changes(struct mc_span span, const char *before, const char *after);

#endif
