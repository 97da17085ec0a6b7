/* An ordered map of spans that do not meet: a treap whose nodes the caller embeds and owns. */
#ifndef RT_SUPPORT_TREE_H
#define RT_SUPPORT_TREE_H

#include "rt/support/ranges.h"

struct mc_node {
    struct mc_span span;
    struct mc_node *left, *right;
};

void mc_tree_insert(struct mc_node **root, struct mc_node *node);
void mc_tree_remove(struct mc_node **root, const struct mc_node *node);

/* The lowest node that meets `span`, or null. */
struct mc_node *mc_tree_first(struct mc_node *root, struct mc_span span);

/* The widest span around `address` that meets no node. No node holds that address. */
struct mc_span mc_tree_hole(const struct mc_node *root, long address);

#endif
