#include "analysis/ir/ir.h"

bool slots_overlap(const struct slot *one, const struct slot *other)
{
    if (one->is_unknown || other->is_unknown)
        return true;
    if (one->root != other->root)
        return false;
    for (const struct slot *whole = one; whole; whole = whole->parent)
        if (whole == other)
            return true;
    for (const struct slot *whole = other; whole; whole = whole->parent)
        if (whole == one)
            return true;
    return false;
}
