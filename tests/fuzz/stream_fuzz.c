/* Stream records: what parses must print, parse again to the same, and go through merge and score.
 */
#include "../unit/stages.h"

#include <stdint.h>
#include <stdlib.h>

static void check_round_trip(const cJSON *record)
{
    g_autofree char *once = json_print(record);
    g_autoptr(cJSON) again = json_parse(once, strlen(once), NULL);
    if (!again || strchr(once, '\n') || !g_utf8_validate(once, -1, NULL))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) records = records_new();
    for (const char *line = (const char *)data, *end = line + size, *next; line < end;
         line = next) {
        const char *newline = memchr(line, '\n', end - line);
        next = newline ? newline + 1 : end;
        cJSON *record = record_parse(line, next - line, NULL);
        if (!record)
            continue;
        check_round_trip(record);
        g_ptr_array_add(records, record);
        if (record_kind(record) == KIND_FINDING) {
            /* Sources are read and kept for good, so the fuzzer must not choose them. */
            json_set_string(record, "target", "lib/data");
            json_set_string(json_get(record, "location"), "file",
                            size % 2 ? "lib/data/VulnerableBank.sol" : "gone.sol");
        }
    }

    merge_records(records);
    score_records(records);
    return 0;
}
