#include "execution/search/aim.h"

#include "analysis/ast/words.h"
#include "stream/record.h"

#include <string.h>

static const struct {
    enum means means;
    const char *types;
} MEANS[] = {
    {BY_ACCESS, "access_control delegatecall uninitialized_storage storage_misuse"},
    {BY_REENTRY, "reentrancy"},
    {BY_WRAP, "integer_overflow"},
    {BY_FAILED_PAYMENT, "unchecked_call unused_result"},
    {BY_MARKET, "front_running oracle_manipulation flash_loan_attack"},
    {BY_FORESIGHT, "bad_randomness timestamp_dependence"},
    {BY_OBSTRUCTION, "denial_of_service strict_equality locked_ether"},
    {BY_REPLAY, "signature_replay"},
};

static bool mentions(const cJSON *finding, const char *pattern)
{
    g_autofree char *words =
        g_strconcat(json_text(finding, "check"), " ", json_text(finding, "description"), NULL);

    return g_regex_match_simple(pattern, words, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static enum means means_of(const cJSON *finding)
{
    if (json_is(finding, "type", "access_control") && mentions(finding, "tx.origin"))
        return BY_LURE;
    for (size_t i = 0; i < G_N_ELEMENTS(MEANS); i++)
        if (word_among(json_text(finding, "type"), MEANS[i].types))
            return MEANS[i].means;
    return mentions(finding, "inflat|first deposit|donat|sandwich") ? BY_MARKET : BY_CALLS;
}

static enum variant variant_for(const cJSON *finding, enum means means)
{
    if (means == BY_REENTRY)
        return TOKENS_WITH_HOOKS;
    if (means == BY_ACCESS)
        return LATE_INITIALIZERS;
    if (means == BY_FAILED_PAYMENT)
        return FAILING_PAYMENTS;
    if (mentions(finding, "fee.on.transfer|deflationary"))
        return TOKENS_WITH_FEES;
    if (mentions(finding, "decimals"))
        return TOKENS_WITH_SIX_DECIMALS;
    return json_is(finding, "type", "unsafe_token_use") ? TOKENS_WITH_FEES : PLAIN_WORLD;
}

struct aim *aim_new(cJSON *finding, const struct source *source)
{
    struct location location = finding_location(finding);
    enum means means = means_of(finding);
    const struct aim aim = {finding,
                            source,
                            location.line,
                            MAX(location.line, location.end_line),
                            means,
                            variant_for(finding, means),
                            g_ptr_array_new()};

    return g_memdup2(&aim, sizeof aim);
}

void aim_free(struct aim *aim)
{
    g_ptr_array_unref(aim->points);
    g_clear_pointer(&aim->proposal, g_ptr_array_unref);
    harm_unref(aim->harm);
    g_free(aim->obstacle);
    g_free(aim);
}

static bool runs_line(const struct entry *entry, const struct aim *aim)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        if (frame->function->kind != NODE_CONTRACT && frame->function->source == aim->source &&
            frame->function->line <= aim->line && aim->line <= node_end_line(frame->function))
            return true;
    return false;
}

/* What lies in a view does its harm through the functions that ask it. */
static bool asks_view_at_line(const struct entry *entry, const struct aim *aim)
{
    const struct span *function = source_function_at(aim->source, aim->line);

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (function && step->call->is_view && g_str_equal(step->call->name, function->name))
            return true;
    return false;
}

/* A draw that the constructor makes does its harm through the functions that read it. */
static bool reads_what_line_stored(const struct entry *entry, const struct aim *aim)
{
    FOR_EACH_STEP (read, STEP_READ, entry)
        if (read->place->slot && read->place->slot->writes)
            FOR_EACH (const struct step, write, read->place->slot->writes)
                if (write->entry->kind == ENTRY_CONSTRUCTOR && write->node->source == aim->source &&
                    write->node->line == aim->line)
                    return true;
    return false;
}

void aim_enter(struct aim *aim, const struct world *world)
{
    g_ptr_array_set_size(aim->points, 0);
    g_clear_pointer(&aim->proposal, g_ptr_array_unref);
    FOR_EACH (struct entry_point, point, world->entry_points) {
        const struct entry *entry = point->function->entry;

        if (entry && (runs_line(entry, aim) || asks_view_at_line(entry, aim) ||
                      (aim->means == BY_FORESIGHT && reads_what_line_stored(entry, aim))))
            g_ptr_array_add(aim->points, point);
    }
    aim->is_deployed |= aim->points->len > 0;
}

static bool is_at(const struct aim *aim, const struct site *site)
{
    return site && site->source == aim->source && site->line <= aim->end_line &&
           (aim->line <= site->line ||
            (site->length < 200 &&
             aim->line <= source_line_at(site->source, site->start + site->length)));
}

static bool passes(const struct aim *aim, const struct visit *visit)
{
    GHashTableIter each;
    void *site;

    g_hash_table_iter_init(&each, visit->sites);
    while (g_hash_table_iter_next(&each, &site, NULL))
        if (is_at(aim, site))
            return true;
    return false;
}

/* Whether a call of the attack ran the line while all these things happened in it. */
static bool is_passed(const struct aim *aim, const struct harm *harm, unsigned events,
                      bool by_attacker)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if ((visit->trace.events & events) == events &&
            (!by_attacker || action_is_by(visit->action, SIDE_ATTACKER)) && passes(aim, visit))
            return true;
    return false;
}

/* A trade preys on a victim's call if there is one, and else serves the attacker's own. */
static bool is_preyed_on(const struct aim *aim, const struct harm *harm)
{
    bool has_victim = harm_has_call_by(harm, SIDE_USER) || harm_has_call_by(harm, SIDE_ADMIN);

    FOR_EACH (const struct visit, visit, harm->visits)
        if (action_is_by(visit->action, SIDE_ATTACKER) != has_victim && passes(aim, visit))
            return true;
    return false;
}

static bool wraps_here(const struct aim *aim, const struct harm *harm)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if (visit->trace.events & EVENT_WRAPPED && is_at(aim, visit->trace.wrap))
            return true;
    return false;
}

/* A deposit that an attack needs is not what lets it happen. */
static bool pays_in_at_line(const struct aim *aim, const struct harm *harm)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if (passes(aim, visit) && (word_is_zero(visit->action->value) ||
                                   visit == harm->visits->pdata[harm->visits->len - 1]))
            return false;
    return true;
}

/* Then it takes a second bug, and a fix of that one would turn the test green. */
static bool uses_other_privilege(const struct aim *aim, const struct harm *harm)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if (action_is_by(visit->action, SIDE_ATTACKER) && visit->action->function->is_restricted &&
            (aim->means == BY_FAILED_PAYMENT || !passes(aim, visit)))
            return true;
    return false;
}

/* Whoever knows a draw can wait for a good one. Any other gain after a wait may be interest. */
static bool foresees(const struct aim *aim, const struct harm *harm)
{
    const struct visit *last = harm->visits->pdata[harm->visits->len - 1];
    const struct entry *entry = last->action->function->entry;

    return (!harm_waits(harm) || json_is(aim->finding, "type", "bad_randomness")) &&
           (is_passed(aim, harm, 0, true) || (entry && reads_what_line_stored(entry, aim)));
}

bool aim_is_hit(const struct aim *aim, const struct harm *harm)
{
    bool is_loss = harm->kind == HARM_GAIN || harm->kind == HARM_LOCK;
    bool is_takeover = harm->kind == HARM_PRIVILEGE || harm->kind == HARM_DESTRUCTION;
    bool is_tricky = harm->events & (EVENT_REENTERED | EVENT_WRAPPED | EVENT_UNPAID);
    bool is_plain = !is_tricky && !harm_trades(harm);
    bool is_market = harm_trades(harm) || harm_has_call_by(harm, SIDE_USER);

    if (harm->kind == HARM_REPLAY)
        return aim->means == BY_REPLAY && is_passed(aim, harm, 0, false);
    if (harm->kind == HARM_REPEAT)
        return (aim->means == BY_ACCESS || aim->means == BY_CALLS) &&
               passes(aim, harm->visits->pdata[harm->visits->len - 1]);
    if (harm->kind > HARM_LOCK)
        return (aim->means == BY_CALLS || aim->means == BY_OBSTRUCTION) &&
               (is_at(aim, harm->site) ||
                ((harm->kind == HARM_INSOLVENCY || harm->kind == HARM_LOST_DEPOSIT) &&
                 harm->world->variant == aim->variant && is_passed(aim, harm, 0, false)));
    if (aim->means != BY_ACCESS && aim->means != BY_LURE && aim->means != BY_WRAP &&
        uses_other_privilege(aim, harm))
        return false;
    switch (aim->means) {
    case BY_REENTRY:
        return (is_loss || harm->kind == HARM_EXCESS) && !harm_has_call_by(harm, SIDE_ADMIN) &&
               is_passed(aim, harm, EVENT_REENTERED, true);
    case BY_LURE:
        return harm->kind == HARM_GAIN && harm_has_call_by(harm, SIDE_ADMIN) &&
               is_passed(aim, harm, EVENT_REENTERED, false);
    case BY_WRAP:
        return (harm->kind == HARM_WRAP || harm->kind == HARM_GAIN) && wraps_here(aim, harm);
    case BY_FAILED_PAYMENT:
        return harm->kind == HARM_UNPAID && is_at(aim, harm->site);
    case BY_MARKET:
        return harm->kind == HARM_GAIN && !is_tricky && is_market &&
               (harm_trades(harm) ? is_preyed_on(aim, harm)
                                  : harm->is_owed && is_passed(aim, harm, 0, false));
    case BY_FORESIGHT:
        return harm->kind == HARM_GAIN && is_plain && foresees(aim, harm);
    case BY_OBSTRUCTION:
        return harm->kind == HARM_BLOCKADE
                   ? is_at(aim, harm->site)
                   : harm->kind == HARM_LOCK &&
                         (is_passed(aim, harm, 0, true) || is_at(aim, harm->exit_failure));
    case BY_ACCESS:
        return (is_takeover || (is_loss && !harm_waits(harm))) && is_plain &&
               is_passed(aim, harm, 0, true) && !pays_in_at_line(aim, harm);
    default:
        return is_loss && is_plain && !is_market && (harm->is_owed || harm->kind == HARM_LOCK) &&
               is_passed(aim, harm, 0, true) && !pays_in_at_line(aim, harm);
    }
}
