#include "llm/prompt/links.h"

#include "analysis/ir/site.h"
#include "analysis/program/principals.h"
#include "analysis/program/reach.h"
#include "analysis/program/resolve.h"
#include "analysis/security/access.h"

struct linker {
    struct pieces *pieces;
    GHashTable *compiled; /* the names of the sources that did compile */
    GHashTable *walked;   /* the declarations whose names are linked */
    GPtrArray *named;     /* declarations whose own names are yet to be linked */
    struct piece *user;   /* whose names are being linked */
};

bool source_is_well_known(const struct source *source)
{
    static const char *const makers[] = {"openzeppelin", "solmate", "solady", "forge-std"};

    for (size_t i = 0; i < G_N_ELEMENTS(makers) && !source->audited; i++)
        if (strcasestr(source->name, makers[i]))
            return true;
    return false;
}

static struct piece *piece_of(struct linker *linker, const struct node *node)
{
    return node ? piece_at(linker->pieces, node->source, node->line) : NULL;
}

static void add_once(GPtrArray *list, const void *item)
{
    if (item && !g_ptr_array_find(list, item, NULL))
        g_ptr_array_add(list, (void *)item);
}

static void link_call(struct piece *caller, struct piece *callee)
{
    if (caller && callee && caller != callee && !g_ptr_array_find(caller->callees, callee, NULL)) {
        g_ptr_array_add(caller->callees, callee);
        g_ptr_array_add(callee->callers, caller);
    }
}

/* Events and errors explain themselves where they are used. */
static bool link_name(const struct node *node, void *context)
{
    struct linker *linker = context;
    const struct node *declared = node->declaration;
    struct piece *piece = piece_of(linker, declared);

    if (!piece || piece == linker->user || declared->kind == NODE_EVENT ||
        declared->kind == NODE_ERROR || declared->kind == NODE_CONTRACT)
        return true;
    g_ptr_array_add(linker->named, (void *)declared);
    if (piece_has_body(piece))
        link_call(linker->user, piece);
    else
        add_once(linker->user->declarations, piece);
    return true;
}

static void link_names(struct linker *linker)
{
    FOR_EACH (const struct node, declaration, linker->named) {
        linker->user = piece_of(linker, declaration);
        if (linker->user && declaration->kind != NODE_CONTRACT &&
            g_hash_table_add(linker->walked, (void *)declaration))
            node_walk(declaration, link_name, linker);
    }
    g_ptr_array_set_size(linker->named, 0);
}

/* An override or a callee in another contract is what runs, whatever the source names. */
static void link_runs(struct linker *linker, const struct entry *entry)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        if (frame->caller)
            link_call(piece_of(linker, frame->caller->function), piece_of(linker, frame->function));
    FOR_EACH_STEP (step, STEP_CALL, entry)
        FOR_EACH (const struct contract, callee, call_contracts(step))
            link_call(piece_of(linker, node_callable(step_site(step))),
                      piece_of(linker, call_member(step, callee)));
}

static void link_state(struct linker *linker, const struct contract *contract,
                       const struct slot *slot)
{
    struct variable *variable = g_new(struct variable, 1);

    *variable =
        (struct variable){g_strconcat(contract->name, ".", slot->name, NULL), g_ptr_array_new()};
    g_ptr_array_add(linker->pieces->variables, variable);
    FOR_EACH (const struct step, write, slot->writes) {
        struct piece *writer = piece_of(linker, node_callable(step_site(write)));

        if (writer && !g_ptr_array_find(writer->writes, variable, NULL)) {
            g_ptr_array_add(writer->writes, variable);
            g_ptr_array_add(variable->writers, writer);
        }
    }
    FOR_EACH (const struct step, read, slot->reads) {
        struct piece *reader = piece_of(linker, node_callable(step_site(read)));

        if (reader && read->place->slot == slot)
            add_once(reader->reads, variable);
    }
}

static void note_access(struct piece *piece, const GString *sentence)
{
    add_once(piece->access, g_intern_string(sentence->str));
}

static void note_granters(struct piece *piece, const struct principal *principal)
{
    const struct contract *contract = principal->check->entry->contract;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) sentence = g_string_new(NULL);

    FOR_EACH (const struct step, write, principal->record->writes)
        add_once(names, g_intern_string(write->entry->name));
    g_string_printf(sentence, "Who is %s in %s: %s", principal->name, contract->name,
                    names->len ? "set by " : "never set");
    FOR_EACH (const char, name, names)
        g_string_append_printf(sentence, "%s%s", name == names->pdata[0] ? "" : ", ", name);
    note_access(piece, sentence);
}

static void describe_access(struct piece *piece, const struct entry *entry)
{
    static const char *const callers[] = {
        [ACCESS_ANYONE] = "anyone",
        [ACCESS_MEMBER] = "any user who passes its check of the caller",
        [ACCESS_UNKNOWN] = "whom other code admits",
        [ACCESS_APPOINTED] = "only",
        [ACCESS_PRIVILEGED] = "only",
        [ACCESS_DEPLOYER] = "the deployer",
    };
    g_autoptr(GArray) principals = entry_principals(entry);
    g_autoptr(GString) sentence = g_string_new(NULL);

    g_string_printf(sentence, "%s.%s: %s", entry->contract->name, entry->name,
                    entry->end ? callers[entry->end->access] : "always reverts");
    for (guint i = 0; i < principals->len; i++)
        g_string_append_printf(sentence, "%s %s", i ? "," : "",
                               g_array_index(principals, struct principal, i).name);
    note_access(piece, sentence);
    for (guint i = 0; i < principals->len; i++)
        if (g_array_index(principals, struct principal, i).record)
            note_granters(piece, &g_array_index(principals, struct principal, i));
}

/* What an audited contract inherits from outside the audit hangs on its header. */
static void link_entry(struct linker *linker, const struct entry *entry)
{
    struct piece *piece = piece_of(linker, entry->function);
    struct piece *header = piece_of(linker, entry->contract->node);

    link_runs(linker, entry);
    if (!piece || !header || entry->kind != ENTRY_EXTERNAL || entry->function->traits & IS_VIEW)
        return;
    if (header->source->audited && !piece->source->audited) {
        if (!source_is_well_known(piece->source))
            link_call(header, piece);
        piece = header;
    }
    describe_access(piece, entry);
}

static void link_contract(const struct contract *contract, void *context)
{
    struct linker *linker = context;

    FOR_EACH (const struct node, file, contract->ast->files)
        g_hash_table_add(linker->compiled, file->source->name);
    FOR_EACH (const struct node, base, contract->node->parameters)
        g_ptr_array_extend(linker->named, base->items, NULL, NULL);
    link_names(linker);
    FOR_EACH (const struct entry, entry, contract->entries)
        link_entry(linker, entry);
    FOR_EACH (const struct slot, slot, contract->slots)
        if (!slot->is_unknown)
            link_state(linker, contract, slot);
}

void pieces_link(struct pieces *pieces, const struct target *target)
{
    g_autoptr(GHashTable) compiled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) walked = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) named = g_ptr_array_new();

    each_contract_reached(target, link_contract, &(struct linker){pieces, compiled, walked, named});
    FOR_EACH (struct piece, piece, pieces->all)
        piece->is_linked = g_hash_table_contains(compiled, piece->source->name);
}
