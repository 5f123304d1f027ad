/* Any bytes as a model's reply, followed all the way to records, and as a server's error. */
#include "llm/http/redact.h"
#include "llm/http/server_error.h"
#include "llm/reply/model_finding.h"
#include "llm/reply/reply.h"
#include "llm/reply/verdict.h"

#include <stdint.h>

static const char code[] = "pragma solidity ^0.8.0;\n"
                           "contract Bank {\n"
                           "    mapping(address => uint) held;\n"
                           "    function withdraw() public {\n"
                           "        msg.sender.call{value: held[msg.sender]}(\"\");\n"
                           "        held[msg.sender] = 0;\n"
                           "    }\n"
                           "}\n";

static void check_entries(const cJSON *entries)
{
    g_autoptr(Source) source = source_from_text("Bank.sol", code, strlen(code));
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    const cJSON *entry;

    source->name = g_strdup("Bank.sol");
    source->audited = true;
    g_ptr_array_add(sources, source);
    cJSON_ArrayForEach (entry, entries) {
        struct target target = {.name = "Bank.sol", .sources = sources};
        g_autoptr(cJSON) finding = model_finding_record(entry, &target, "mimo", NULL);
        g_autofree char *line = json_print(finding);

        g_assert_true(record_check(finding, NULL) && g_utf8_validate(line, -1, NULL));
        g_assert_true(finding_location(finding).end_line <= source_line_count(source));
    }
}

static void check_error(const char *body)
{
    static const char key[] = "sk-a/b";
    g_autoptr(cJSON) json = json_parse(body, strlen(body), NULL);
    struct server_error error = server_error_read(400, json, body);
    g_autoptr(GString) message = g_string_new(error.message);

    redact_key(message, key);
    g_assert_true(error.tokens >= 0 && error.wait >= 0 && !strstr(message->str, key));
    g_free(error.message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(cJSON) findings = reply_read(text, SHAPE_FINDINGS);
    g_autoptr(cJSON) salvaged = reply_salvage(text, SHAPE_FINDINGS);
    g_autoptr(cJSON) verdicts = reply_read(text, SHAPE_VERDICTS);
    g_autoptr(cJSON) verdict = reply_read(text, SHAPE_VERDICT);

    check_error(text);
    check_entries(findings);
    check_entries(salvaged);
    g_assert_true(!verdicts || cJSON_IsArray(verdicts));
    g_assert_true(verdict_of(verdict) != VERDICT_FALSE_POSITIVE || strcasestr(text, "false") ||
                  strcasestr(text, "reject") || strcasestr(text, "invalid") || strchr(text, '\\'));
    return 0;
}
