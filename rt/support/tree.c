#include "rt/support/tree.h"

/* A hash of the key serves as the random priority that keeps a treap shallow. */
static unsigned long priority(const struct mc_node *node)
{
    unsigned long bits = (unsigned long)node->span.low * 0x9e3779b97f4a7c15UL;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93UL;
}

static struct mc_node **toward(struct mc_node *from, const struct mc_node *node)
{
    return node->span.low < from->span.low ? &from->left : &from->right;
}

void mc_tree_insert(struct mc_node **root, struct mc_node *node)
{
    while (*root && priority(*root) > priority(node))
        root = toward(*root, node);

    /* The subtree that the node displaces is split between its two sides. */
    struct mc_node **left = &node->left, **right = &node->right;
    for (struct mc_node *rest = *root; rest;) {
        if (rest->span.low < node->span.low) {
            *left = rest;
            left = &rest->right;
            rest = rest->right;
        } else {
            *right = rest;
            right = &rest->left;
            rest = rest->left;
        }
    }
    *left = *right = NULL;
    *root = node;
}

void mc_tree_remove(struct mc_node **root, const struct mc_node *node)
{
    while (*root != node)
        root = toward(*root, node);

    struct mc_node *left = node->left, *right = node->right;
    while (left && right) {
        if (priority(left) > priority(right)) {
            *root = left;
            root = &left->right;
            left = left->right;
        } else {
            *root = right;
            root = &right->left;
            right = right->left;
        }
    }
    *root = left ? left : right;
}

struct mc_node *mc_tree_first(struct mc_node *root, struct mc_span span)
{
    struct mc_node *best = NULL;
    while (root) {
        if (root->span.high > span.low) {
            best = root;
            root = root->left;
        } else {
            root = root->right;
        }
    }
    return best && mc_meet(best->span, span) ? best : NULL;
}

struct mc_span mc_tree_hole(const struct mc_node *root, long address)
{
    struct mc_span hole = MC_EVERYWHERE;
    while (root) {
        if (root->span.low <= address) {
            hole.low = root->span.high;
            root = root->right;
        } else {
            hole.high = root->span.low;
            root = root->left;
        }
    }
    return hole;
}
