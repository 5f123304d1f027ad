#include "consensus/retelling.h"

#include "consensus/claim.h"
#include "consensus/family.h"
#include "consensus/identity.h"
#include "consensus/likeness.h"
#include "consensus/revise.h"
#include "solidity/token.h"
#include "sys/list.h"

/* Auditors' accounts of different bugs in one function reach a likeness of about 0.3. */
static const double ALIKE_ON_ONE_STATEMENT = 0.25, ALIKE = 0.35;

/* What one model said. */
struct account {
    cJSON *own; /* as a finding */
    struct identity identity;
    GArray *terms;
    guint finding; /* the index of the one that holds it now */
    GPtrArray *alike;
};

struct joiner {
    GPtrArray *findings;
    GPtrArray *accounts;
    GPtrArray *held;      /* the accounts of each finding */
    GHashTable *by_place; /* lists of accounts, by the name of their function or else their line */
};

bool may_be_retold(const cJSON *claim)
{
    return family_is_llm(json_text(claim, "family")) && claim_votes(claim) &&
           !json_get(claim, "verdict");
}

static void account_free(void *item)
{
    struct account *account = item;

    cJSON_Delete(account->own);
    g_array_unref(account->terms);
    g_ptr_array_unref(account->alike);
    g_free(account);
}

static char *place_name(const struct identity *identity)
{
    return identity->function ? g_strdup(identity->function->name)
                              : g_strdup_printf("%d %s", identity->line, identity->path);
}

static void add_account(struct joiner *joiner, guint finding, const cJSON *claim)
{
    cJSON *own = finding_of_claim(joiner->findings->pdata[finding], claim);
    struct account made = {own, finding_identity(own), terms_of(json_text(own, "description")),
                           finding, g_ptr_array_new()};
    struct account *account = g_memdup2(&made, sizeof made);
    g_autofree char *place = place_name(&made.identity);
    GPtrArray *there = g_hash_table_lookup(joiner->by_place, place);

    if (!there)
        g_hash_table_insert(joiner->by_place, g_steal_pointer(&place), there = g_ptr_array_new());
    g_ptr_array_add(there, account);
    g_ptr_array_add(joiner->accounts, account);
    g_ptr_array_add(joiner->held->pdata[finding], account);
}

static bool covers(const struct account *account, const char *file, int first, int last)
{
    struct location at = finding_location(account->own);
    return g_str_equal(at.file, file) && at.line <= last && first <= MAX(at.line, at.end_line);
}

static void compare(struct account *account, struct account *other)
{
    struct location at = finding_location(other->own);
    bool is_one_statement = covers(account, at.file, at.line, MAX(at.line, at.end_line));

    /* A model that speaks twice has seen two bugs. */
    if (json_is(account->own, "family", json_text(other->own, "family")) ||
        likeness(account->terms, other->terms) <
            (is_one_statement ? ALIKE_ON_ONE_STATEMENT : ALIKE))
        return;
    g_ptr_array_add(account->alike, other);
    g_ptr_array_add(other->alike, account);
}

static const GPtrArray *accounts_at(const struct joiner *joiner, const char *place)
{
    static const GPtrArray none;
    const GPtrArray *accounts = g_hash_table_lookup(joiner->by_place, place);

    return accounts ? accounts : &none;
}

static void compare_in_function(const struct joiner *joiner, struct account *account)
{
    g_autofree char *place = place_name(&account->identity);

    FOR_EACH (struct account, other, accounts_at(joiner, place))
        if (other->identity.function == account->identity.function)
            compare(account, other);
}

/* Callees are known by name only, since merge has no compiler. */
static void compare_in_callees(const struct joiner *joiner, struct account *account)
{
    const struct span *function = account->identity.function;
    const struct source *source = source_cached(finding_location(account->own).file);
    if (!function || !source)
        return;

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct scanner code =
        scanner_on(source->text + function->start, function->end - function->start);
    for (struct token before = {0}, token; (token = scan_code(&code)).kind != TOKEN_END;
         before = token) {
        if (token.kind != TOKEN_WORD || !before.length || token_is(before, "function"))
            continue;
        struct scanner ahead = code;
        g_autofree char *name = token_text(token);
        if (scan_if(&ahead, "(") && g_hash_table_add(seen, g_strdup(name)))
            FOR_EACH (struct account, other, accounts_at(joiner, name))
                compare(account, other);
    }
}

/* Evidence also quotes sound siblings, so it has to point at the other's very statement. */
static void compare_at_evidence(const struct joiner *joiner, struct account *account)
{
    const cJSON *step;

    cJSON_ArrayForEach (step, json_get(account->own, "evidence")) {
        const char *file = json_string(step, "file");
        int line = json_int(step, "line");
        file = file ? file : finding_location(account->own).file;
        const struct source *source = source_cached(file);
        const struct span *function = source ? source_function_at(source, line) : NULL;

        if (function)
            FOR_EACH (struct account, other, accounts_at(joiner, function->name))
                if (covers(other, file, line, line))
                    compare(account, other);
    }
}

/* Whether likeness leads from each account of the guest to the host. If not, it has another bug. */
static bool is_all_retold(const struct joiner *joiner, guint guest, guint host)
{
    const GPtrArray *wanted = joiner->held->pdata[guest];
    g_autoptr(GPtrArray) reached = g_ptr_array_copy(joiner->held->pdata[host], NULL, NULL);
    guint before = reached->len;

    FOR_EACH (const struct account, account, reached)
        FOR_EACH (struct account, other, account->alike)
            if (other->finding == guest && !g_ptr_array_find(reached, other, NULL))
                g_ptr_array_add(reached, other);
    return reached->len - before == wanted->len;
}

/* Bugs around one feature are told in the same words. A model that has spoken in two functions,
 * or in different words, knows them apart, whatever another's account may resemble. */
static bool are_told_apart(const struct joiner *joiner, guint guest, guint host)
{
    FOR_EACH (const struct account, one, (GPtrArray *)joiner->held->pdata[guest])
        FOR_EACH (const struct account, other, (GPtrArray *)joiner->held->pdata[host])
            if (json_is(one->own, "family", json_text(other->own, "family")) &&
                (one->identity.function != other->identity.function ||
                 likeness(one->terms, other->terms) < ALIKE))
                return true;
    return false;
}

/* How many accounts were first given under the finding's own type and place. */
static int backing(const struct joiner *joiner, guint finding)
{
    const char *id = json_text(joiner->findings->pdata[finding], "id");
    int count = 0;

    FOR_EACH (const struct account, account, (GPtrArray *)joiner->held->pdata[finding])
        count += json_is(account->own, "id", id);
    return count;
}

/* The impact never falls by a join, since a gate may depend on it. */
static bool try_join(struct joiner *joiner, guint guest, guint host)
{
    cJSON *from = joiner->findings->pdata[guest], *to = joiner->findings->pdata[host];

    if (guest == host || finding_impact(from) > finding_impact(to) ||
        are_told_apart(joiner, guest, host) || !is_all_retold(joiner, guest, host))
        return false;
    finding_move_all_claims(from, to);
    finding_elect(to);
    json_remove(to, "confidence");
    json_remove(to, "support");
    cJSON_Delete(g_steal_pointer(&joiner->findings->pdata[guest]));
    FOR_EACH (struct account, account, (GPtrArray *)joiner->held->pdata[guest]) {
        account->finding = host;
        g_ptr_array_add(joiner->held->pdata[host], account);
    }
    return true;
}

/* The type and place that more models chose are kept, if that join can be made. */
static bool join_either_way(struct joiner *joiner, guint one, guint other)
{
    if (backing(joiner, one) > backing(joiner, other))
        return try_join(joiner, other, one) || try_join(joiner, one, other);
    return try_join(joiner, one, other) || try_join(joiner, other, one);
}

void retellings_join(GPtrArray *findings)
{
    g_autoptr(GPtrArray) accounts = g_ptr_array_new_with_free_func(account_free);
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_place =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    struct joiner joiner = {findings, accounts, held, by_place};
    const cJSON *claim;

    for (guint i = 0; i < findings->len; i++) {
        g_ptr_array_add(held, g_ptr_array_new());
        if (may_be_retold(findings->pdata[i]))
            cJSON_ArrayForEach (claim, json_get(findings->pdata[i], "sources"))
                if (may_be_retold(claim))
                    add_account(&joiner, i, claim);
    }
    FOR_EACH (struct account, account, accounts) {
        compare_in_function(&joiner, account);
        compare_in_callees(&joiner, account);
        compare_at_evidence(&joiner, account);
    }
    for (bool joined = true; joined;) {
        joined = false;
        FOR_EACH (const struct account, account, accounts)
            FOR_EACH (const struct account, other, account->alike)
                joined |= join_either_way(&joiner, other->finding, account->finding);
    }
}
