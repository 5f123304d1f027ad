#include "report/formats/ndjson.h"

#include "sys/list.h"

static void add_records(GString *out, const GPtrArray *records)
{
    FOR_EACH (const cJSON, record, records)
        json_print_line(out, record);
}

void render_ndjson(GString *out, const struct report *report)
{
    add_records(out, report->records);
    add_records(out, report->coverage->missing);
}
