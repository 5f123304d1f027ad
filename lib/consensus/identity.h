/* What makes two findings the same one: their type, and the function or declaration they
 * lie in. */
#pragma once

#include "solidity/source.h"
#include "stream/record.h"

enum { ID_LENGTH = 16 };

/* An auditor's own findings bring their ids, and are never joined with others. */
#define OWN_FAMILY "auditor"

struct identity {
    const char *target;          /* these two are shared by all findings in the file, */
    const char *path;            /* and this one is absolute, however the engine spelled it */
    const char *type;            /* interned */
    const struct span *contract; /* each NULL outside any, or when the file cannot be read */
    const struct span *function;
    int line; /* where the function starts, else the finding's; 0 without the file */
    char id[ID_LENGTH + 1];
};

struct identity finding_identity(const cJSON *finding);

/* The id that merge gives a finding. It has no line number and no folder in it, so it survives
 * edits elsewhere and another checkout. Baselines store it: the recipe must never change. */
char *finding_id(const cJSON *finding);

/* The ids that an earlier audit may have given the same finding, its own first. One that started
 * in another folder knew the file by a longer or shorter path. With `by_line`, they are those of
 * an audit without columns, which took all of a line for its first function. */
GPtrArray *finding_earlier_ids(const cJSON *finding, bool by_line);

/* The id that an earlier audit gave a finding about inherited code, when it placed that in the
 * dependency. NULL for any other finding. */
char *finding_id_where_defined(const cJSON *finding);

/* Whether merge made this finding. */
bool finding_is_merged(const cJSON *finding);
