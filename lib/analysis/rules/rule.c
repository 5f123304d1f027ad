/* Shows each entry to each rule, and keeps what they report. */
#include "analysis/rules/rule.h"

#include "analysis/ir/site.h"
#include "analysis/program/unit.h"
#include "stream/taxonomy.h"

struct audit {
    cJSON *findings;
    GHashTable *reported; /* the findings, by "check file line statement" */
    GPtrArray *fresh;     /* the keys of those that the present entry has added */
    cJSON *last, *cause;  /* reported in the present entry, be it again; or NULL */
};

static void (*const rules[])(struct audit *, const struct entry *) = {
#define RULE(name) rule_##name,
    EACH_RULE
#undef RULE
};

static void add_note(cJSON *finding, const char *file, int number, const char *note)
{
    cJSON *line = cJSON_CreateObject();

    json_set_string(line, "file", file);
    json_set_number(line, "line", number);
    json_set_string(line, "note", note);
    cJSON_AddItemToArray(json_get(finding, "evidence"), line);
}

void audit_evidence_at(cJSON *finding, const struct node *node, const char *note)
{
    if (finding && node)
        add_note(finding, node->source->path, node->line, note);
}

/* The calls that lead to the function in which `site` lies. */
static void add_way_in(cJSON *finding, const struct frame *frame, const struct node *site)
{
    const struct frame *inner = frame;

    while (inner && inner->function != node_callable(site))
        inner = inner->caller;
    if (!inner || !inner->caller)
        return;
    add_way_in(finding, inner->caller, inner->site);

    g_autofree char *note = g_strdup_printf("this line runs %s", inner->function->name);
    audit_evidence_at(finding, inner->site, note);
}

static void add_entry(cJSON *finding, const struct step *step)
{
    static const char *const callers[] = {
        [ACCESS_ANYONE] = "anyone can call",
        [ACCESS_MEMBER] = "an ordinary user can call",
        [ACCESS_UNKNOWN] = "other code calls",
        [ACCESS_APPOINTED] = "a privileged account calls",
        [ACCESS_PRIVILEGED] = "a privileged account calls",
        [ACCESS_DEPLOYER] = "the deployer runs",
    };
    const struct entry *entry = step->entry;
    g_autofree char *note =
        g_strdup_printf("%s %s.%s", callers[step->access], entry->contract->name, entry->name);

    audit_evidence_at(finding, entry->function, note);
}

static cJSON *location_of(const struct node *site)
{
    const struct node *contract = node_within(site, NODE_CONTRACT), *function = node_callable(site);
    cJSON *location = cJSON_CreateObject();

    json_set_string(location, "file", site->source->path);
    json_set_number(location, "line", site->line);
    json_set_number(location, "column", source_column_at(site->source, site->start));
    json_set_number(location, "end_line",
                    site->body->kind == NODE_EMPTY ? node_end_line(site) : site->line);
    json_set_string(location, "contract", contract ? contract->name : NULL);
    json_set_string(location, "function", function ? function->name : NULL);
    return location;
}

/* A check reports a line once, unless several statements share it, as in a minified file. */
static char *report_key(const char *check, const struct node *site)
{
    const struct node *statement = site;

    while (statement->parent && statement->kind >= NODE_LITERAL)
        statement = statement->parent;
    return g_strdup_printf("%s %s %d %zu", check, site->source->path, site->line, statement->start);
}

static void add_affected(cJSON *finding, const struct node *contract)
{
    cJSON *affects = json_get(finding, "affects");
    g_autofree char *name = g_strconcat(contract->source->path, ":", contract->name, NULL);

    if (!(contract->traits & IS_ABSTRACT) && !json_has_string(affects, name))
        json_append_string(affects, name);
}

cJSON *audit_report(struct audit *audit, const char *check, const struct step *step,
                    const struct node *site, const char *format, ...)
{
    va_list arguments;

    if (!site)
        site = step_site(step);
    if (!site->source->audited)
        return NULL;

    g_autofree char *key = report_key(check, site);
    cJSON *earlier = g_hash_table_lookup(audit->reported, key);
    if (earlier) {
        audit->last = earlier;
        add_affected(earlier, step->entry->contract->node);
        return NULL;
    }

    va_start(arguments, format);
    g_autofree char *description = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    cJSON *finding = cJSON_CreateObject();
    json_set_string(finding, "check", check);
    json_set(finding, "location", location_of(site));
    json_set_string(finding, "description", description);
    json_set(finding, "evidence", cJSON_CreateArray());
    json_set(finding, "affects", cJSON_CreateArray());
    add_affected(finding, step->entry->contract->node);
    add_entry(finding, step);
    add_way_in(finding, step->frame, site);
    cJSON_AddItemToArray(audit->findings, finding);
    g_ptr_array_add(audit->fresh, key);
    g_hash_table_insert(audit->reported, g_steal_pointer(&key), finding);
    return audit->last = finding;
}

bool audit_has_reported(const struct audit *audit)
{
    return audit->last != NULL;
}

void audit_blame(struct audit *audit)
{
    audit->cause = audit->last;
}

static const char *type_of(const cJSON *finding)
{
    const struct check *check = taxonomy_check(EXPLAINED_FAMILY, json_text(finding, "check"));

    return check ? check->type : "";
}

/* Tells what the cause exposes in its evidence, and not as findings of their own. */
static void fold_consequences(struct audit *audit)
{
    FOR_EACH (const char, key, audit->fresh) {
        cJSON *finding = g_hash_table_lookup(audit->reported, key);

        if (finding == audit->cause || !g_str_equal(type_of(finding), type_of(audit->cause)))
            continue;

        struct location place = finding_location(finding);
        add_note(audit->cause, place.file, place.line, json_text(finding, "description"));
        if (!json_get(audit->cause, "folded"))
            json_set(audit->cause, "folded", cJSON_CreateArray());
        json_append_string(json_get(audit->cause, "folded"), json_text(finding, "check"));
        g_hash_table_insert(audit->reported, g_strdup(key), audit->cause);
        cJSON_Delete(cJSON_DetachItemViaPointer(audit->findings, finding));
    }
}

static void audit_entry(struct audit *audit, const struct entry *entry)
{
    audit->last = audit->cause = NULL;
    g_ptr_array_set_size(audit->fresh, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        rules[i](audit, entry);
    if (audit->cause)
        fold_consequences(audit);
}

void audit_evidence(cJSON *finding, const struct step *step, const char *format, ...)
{
    va_list arguments;

    if (!finding || !step)
        return;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    audit_evidence_at(finding, step_site(step), note);
}

cJSON *audit_program(struct program *program, cJSON *cut)
{
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) contracts = contracts_to_audit(program->ast);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    struct audit audit = {cJSON_CreateArray(), reported, fresh};

    FOR_EACH (const struct node, node, contracts) {
        const struct contract *contract = program_contract(program, node);

        FOR_EACH (const struct entry, entry, contract->entries) {
            bool is_overgrown = entry_is_overgrown(entry);

            if (is_overgrown || entry->is_cut)
                note_cut(cut, entry);
            if (!is_overgrown)
                audit_entry(&audit, entry);
        }
    }
    return audit.findings;
}
