/* Recall and precision of a stream against known bugs. */
#pragma once

#include "stream/record.h"

/* A list that owns its records: an `evaluation` for the whole stream and for each type, family and
 * confidence level, then a `missed` for each label not found and an `unlabelled` for each alert
 * that matches none. auditai-evaluate_stream(1) defines them. */
GPtrArray *evaluate_stream(const GPtrArray *stream, const GPtrArray *labels,
                           enum impact min_impact);
