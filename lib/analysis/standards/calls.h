/* Holds the calls and entries of the IR against the table of interfaces. A call may be NULL. */
#pragma once

#include "analysis/ir/ir.h"
#include "analysis/standards/interfaces.h"

/* A meaning_test: whether the call has the row's arguments and replies. */
bool meaning_fits_call(const struct meaning *meaning, const void *call);

/* The row that gives the call this role, or NULL. */
const struct meaning *call_meaning(const struct call *call, enum role role);

bool call_is(const struct call *call, enum role role);

/* The argument that the row for this role marks so, or NULL. */
const struct value *call_marked(const struct call *call, enum role role, enum mark mark);

/* Whether the value is a reply to a call that has the role. */
bool value_replies_to(const struct value *value, enum role role);

/* As value_replies_to; but if the row gives some replies the mark, it must be one of those. */
bool value_is_marked_reply(const struct value *value, enum role role, enum mark mark);

/* The entry's first call that has the role, or NULL. */
const struct step *entry_calling(const struct entry *entry, enum role role);

/* Whether the entry itself is a function that has the role. */
bool entry_is(const struct entry *entry, enum role role);

/* The entry's own argument that the row for this role marks so, or NULL. */
const struct value *entry_marked(const struct entry *entry, enum role role, enum mark mark);

/* Whether the contract or interface declares a function that has the role. */
bool contract_declares(const struct node *contract, enum role role);
