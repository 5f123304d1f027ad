/* The verifier's requests: all the claims on one part of the code, with the notes on them. */
#pragma once

#include "llm/tasks/target_records.h"

/* The plan of an inquiry on target records. A question's subjects are its reviews, in the order of
 * their numbers. With `asks_again`, it asks only about those that were omitted, each alone. */
void verify_ask(struct inquiry *inquiry);

/* Gives the reviews what the settled questions say of them. */
void verify_collect(const struct inquiry *inquiry);
