#include "execution/code/meaning.h"

#include "analysis/ast/words.h"

#include <glib.h>

/* The first row that has a word of the name decides. */
static const struct {
    enum meaning meaning;
    const char *words;
} MEANINGS[] = {
    {MEANS_SIGNATURE, "signature signatures sig sigs"},
    {MEANS_ROLE, "role"},
    {MEANS_DECIMALS, "decimals decimal"},
    {MEANS_DURATION,
     "duration period delay interval cooldown window cliff heartbeat timeout seconds"},
    {MEANS_END, "deadline expiry expiration expires end until maturity unlock"},
    {MEANS_START, "start begin time timestamp date genesis block"},
    {MEANS_FRACTION,
     "fee fees bps percent percentage rate ratio weight weights tax penalty factor bp"},
    {MEANS_LEAST, "min minimum least slippage"},
    {MEANS_MOST, "max maximum cap limit supply"},
    {MEANS_INDEX, "id ids index indexes idx pid nonce epoch round count quorum threshold required "
                  "level tier version type num number quantity"},
    {MEANS_PRICE, "price"},
};

enum meaning meaning_of(const char *name)
{
    size_t row = 0;

    while (row < G_N_ELEMENTS(MEANINGS) && !name_has_word(name, MEANINGS[row].words))
        row++;
    if (row == G_N_ELEMENTS(MEANINGS))
        return MEANS_AMOUNT;

    enum meaning meaning = MEANINGS[row].meaning;
    if ((meaning == MEANS_END || meaning == MEANS_START) && name_has_word(name, "block"))
        return meaning == MEANS_END ? MEANS_END_BLOCK : MEANS_START_BLOCK;
    return meaning;
}
