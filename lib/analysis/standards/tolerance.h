/* Limits that limit nothing. */
#pragma once

#include "analysis/standards/trades.h"

bool trade_accepts_any_price(const struct trade *trade);
