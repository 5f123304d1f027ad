#include "llm/tasks/engine.h"

#include "llm/http/slot.h"
#include "llm/reply/model_finding.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <unistd.h>

/* Interfaces alone hold nothing to audit. If that is all there is, a model may still say so. The
 * callees of a header are what its contract inherits from outside the audit. */
static bool is_worth_asking(const struct listing *listing, const struct part *part)
{
    FOR_EACH (const struct piece, piece, part->own)
        if (piece_has_body(piece) || piece->mutators ||
            (piece->header == piece && piece->callees->len))
            return true;
    return listing->parts->len == 1;
}

static void plan(struct inquiry *inquiry)
{
    const struct examination *examination = inquiry->data;
    const struct listing *listing = inquiry->listing;
    g_autofree char *too_large = inquiry_too_large(inquiry);

    FOR_EACH (const struct part, part, listing->parts) {
        g_autofree char *where = g_strconcat(" on ", part->extent, NULL);

        if (is_worth_asking(listing, part))
            examination->engine->ask(inquiry, part, listing->parts->len > 1 ? where : "");
    }
    FOR_EACH (const struct piece, piece, listing->oversized) {
        g_autofree char *label =
            g_strdup_printf("%s at %s:%d", piece->function ? piece->function->name : "the code",
                            piece->source->path, piece->line);
        inquiry_forgo(inquiry, too_large, label);
    }
    FOR_EACH (const struct source, source, inquiry->target->sources)
        if (source->problem)
            inquiry_forgo(inquiry, source->problem, source->path);
}

static void write_findings(const struct inquiry *inquiry, const char *family)
{
    g_autoptr(GPtrArray) findings = records_new();

    FOR_EACH (const struct question, question, inquiry->questions) {
        const char *class = question->subjects->len ? question->subjects->pdata[0] : NULL;
        guint earlier = findings->len;
        const cJSON *claim;

        if (question->shape != SHAPE_FINDINGS)
            continue;
        cJSON_ArrayForEach (claim, question->answer) {
            cJSON *finding = model_finding_record(claim, inquiry->target, family, class);

            if (finding)
                findings_add_new(findings, earlier, finding);
        }
    }
    stream_write_all(findings);
}

static cJSON *examined_in(const struct inquiry *inquiry)
{
    cJSON *examined = cJSON_CreateObject();
    int functions = 0, all = 0;

    FOR_EACH (const struct piece, piece, inquiry->pieces->all)
        all += piece->source->audited ? piece->mutators : 0;
    FOR_EACH (const struct part, part, inquiry->listing->parts)
        if (inquiry_covers(inquiry, part))
            FOR_EACH (const struct piece, piece, part->own)
                functions += piece->mutators;
    json_set_number(examined, "functions", functions);
    json_set_number(examined, "of", all);
    return examined;
}

static void conclude(const struct llm_engine *engine, const struct inquiry *inquiry, cJSON *status)
{
    if (inquiry)
        json_set(status, "examined", examined_in(inquiry));
    if (engine->conclude)
        engine->conclude(status, engine, inquiry);
    stream_conclude(status);
}

static struct inquiry *start(const struct llm_engine *engine, struct chat *chat,
                             const struct target *target)
{
    struct examination *examination = g_new(struct examination, 1);

    *examination = (struct examination){engine};
    return inquiry_start((struct inquiry){chat, target, SHAPE_FINDINGS, plan, examination,
                                          engine->sequel, setting_is_on("AUDITAI_DEEP")});
}

static void end(void *item)
{
    struct inquiry *inquiry = item;
    struct examination *examination = inquiry->data;

    g_clear_pointer(&examination->leads, g_ptr_array_unref);
    g_free(examination);
    inquiry_free(inquiry);
}

static void audit(const struct llm_engine *engine, struct chat *chat, char **paths)
{
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);
    g_autoptr(GPtrArray) inquiries = g_ptr_array_new_with_free_func(end), turns = g_ptr_array_new();

    FOR_EACH (const struct target, target, targets) {
        if (target->problem)
            conclude(engine, NULL,
                     status_new(target->name, engine->family, STATE_FAILED, target->problem));
        else if (!chat)
            conclude(engine, NULL,
                     status_new(target->name, engine->family, STATE_SKIPPED, NO_ENDPOINT));
        else
            g_ptr_array_add(inquiries, start(engine, chat, target));
    }

    /* The targets take turns, so that their later rounds are in flight together too. */
    g_ptr_array_extend(turns, inquiries, NULL, NULL);
    FOR_EACH (struct inquiry, inquiry, turns) {
        if (inquiry_advance(inquiry)) {
            g_ptr_array_add(turns, inquiry);
            continue;
        }
        write_findings(inquiry, engine->family);
        conclude(engine, inquiry, inquiry_status(inquiry, engine->family));
    }
}

/* Every default run without an endpoint comes this way, so it opens no source. */
static void skip_targets_on_stdin(const struct llm_engine *engine)
{
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);

    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET)
            conclude(engine, NULL,
                     status_new(json_text(record, "target"), engine->family, STATE_SKIPPED,
                                NO_ENDPOINT));
        else if (record_kind(record) == KIND_STATUS && status_is_failure(record))
            stream_write(record);
    }
}

void llm_engine_run(const struct llm_engine *engine, struct spending *spending, char **paths)
{
    g_autoptr(Chat) chat = chat_open(spending, slot_count());

    if (!chat && !*paths && !isatty(STDIN_FILENO))
        skip_targets_on_stdin(engine);
    else
        audit(engine, chat, paths);
}
