/* Finds the answer in what a model wrote: in a fence, after its reasoning, or slightly broken. */
#pragma once

#include "stream/json.h"

enum shape {
    SHAPE_FINDINGS,   /* a list of objects */
    SHAPE_VERDICTS,   /* a list of objects */
    SHAPE_VERDICT,    /* one object with a `verdict` */
    SHAPE_INVARIANTS, /* a list of objects, each with a `statement` */
    SHAPE_PROPOSALS,  /* a list of objects, each with a list of `calls` */
};

/* The answer, or NULL if the text holds no whole one. */
cJSON *reply_read(const char *text, enum shape shape);

/* {"need": [...], "findings": [...]} if the reply asks for more code; else NULL. */
cJSON *reply_need(const char *text);

/* The entries that stand complete in a reply that is not whole. NULL if there are none. */
cJSON *reply_salvage(const char *text, enum shape shape);

/* The first of these space-separated fields that an entry has, in any case and not null. */
const cJSON *reply_field(const cJSON *entry, const char *names);

/* Such a field as text ("" if absent) or as the first number in it (0 if there is none). */
const char *reply_text(const cJSON *entry, const char *names);
int reply_number(const cJSON *entry, const char *names);
