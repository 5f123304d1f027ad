/* What becomes of stored data when a proxy is given code of another layout. */
#pragma once

#include "analysis/program/storage_layout.h"

enum storage_fault {
    STORAGE_MOVED,
    STORAGE_RETYPED,
    STORAGE_REPLACED,    /* it is gone, and a variable of another type reads its bytes */
    STORAGE_GAP_RESIZED, /* the gap no longer ends where it did */
};

/* The items are state variables, or members of a struct that one of them holds. */
struct storage_change {
    enum storage_fault fault;
    const struct storage_item *earlier, *later;
    const struct storage_item *holder;   /* the state variable of the later version */
    const struct storage_item *intruder; /* a new item in the place of one that moved, or NULL */
    unsigned followers;                  /* how many more have moved behind it */
};

/* Of struct storage_change. What moves because of an earlier change only counts among its
 * followers. A new name for the same type in the same place is no change. */
GArray *storage_changes(const struct storage_layout *earlier, const struct storage_layout *later);
