/* What a number is for, going by the words of its name. It only steers guesses: a run decides. */
#pragma once

enum meaning {
    MEANS_AMOUNT,
    MEANS_INDEX,
    MEANS_DECIMALS,
    MEANS_DURATION,
    MEANS_END,
    MEANS_START,
    MEANS_END_BLOCK,
    MEANS_START_BLOCK,
    MEANS_LEAST,
    MEANS_MOST,
    MEANS_FRACTION,
    MEANS_PRICE,
    MEANS_SIGNATURE,
    MEANS_ROLE,
};

enum meaning meaning_of(const char *name);
