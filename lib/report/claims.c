#include "report/claims.h"

#include "consensus/identity.h"
#include "stream/taxonomy.h"

static void add_claim(GArray *claims, const cJSON *record, struct location at)
{
    struct claim claim = {
        .record = record,
        .family = json_text(record, "family"),
        .check = json_text(record, "check"),
        .type = json_string(claim_origin(record), "type"),
        .file = at.file,
        .line = at.line,
        .end_line = MAX(at.line, at.end_line),
        .column = at.column,
        .stands = claim_votes(record),
    };

    g_array_append_val(claims, claim);
}

GArray *claims_of(const cJSON *finding)
{
    GArray *claims = g_array_new(false, false, sizeof(struct claim));
    struct location location = finding_location(finding);
    const cJSON *source;

    cJSON_ArrayForEach (source, json_get(finding, "sources")) {
        int line = json_int(source, "line");
        struct location at = {.line = line > 0 ? line : location.line,
                              .end_line = json_int(source, "end_line"),
                              .column = json_int(source, "column")};

        if (!json_is(claim_origin(source), "file", location.file))
            at.file = json_string(claim_origin(source), "file");
        if (json_string(source, "family"))
            add_claim(claims, source, at);
    }
    location.file = NULL;
    if (claims->len == 0)
        add_claim(claims, finding, location);
    return claims;
}

bool claims_are_alike(const struct claim *one, const struct claim *other)
{
    return one->stands && other->stands && g_str_equal(one->family, other->family) &&
           g_str_equal(one->check, other->check);
}

bool claim_is_explained(const struct claim *claim)
{
    const struct check *check = taxonomy_check(claim->family, claim->check);

    return claim->stands && check && check->explanation;
}

GPtrArray *families_of(const cJSON *finding)
{
    GPtrArray *families = g_ptr_array_new();
    const cJSON *name;

    cJSON_ArrayForEach (name, json_get(finding, "families")) {
        if (cJSON_IsString(name))
            g_ptr_array_add(families, name->valuestring);
    }
    if (families->len > 0)
        return families;

    g_autoptr(GArray) claims = claims_of(finding);
    for (unsigned i = 0; i < claims->len; i++) {
        const char *family = g_array_index(claims, struct claim, i).family;

        if (!g_ptr_array_find_with_equal_func(families, family, g_str_equal, NULL))
            g_ptr_array_add(families, (char *)family);
    }
    return families;
}

char *id_of(const cJSON *finding)
{
    const char *id = json_string(finding, "id");

    return id ? g_strdup(id) : finding_id(finding);
}
