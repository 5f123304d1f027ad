#include "map/formats/ndjson.h"

#include "map/formats/view.h"

static void add_records(GString *out, const GPtrArray *records)
{
    FOR_EACH (const cJSON, record, records)
        json_print_line(out, record);
}

void map_as_ndjson(GString *out, const struct map *map, unsigned views)
{
    if (views & VIEW_FILES)
        add_records(out, map->files);
    FOR_EACH (const struct mapped, mapped, map->contracts) {
        if (views & (VIEW_CONTRACTS | VIEW_INHERITANCE))
            json_print_line(out, mapped->record);
        if (views & (VIEW_ENTRIES | VIEW_FUNCTIONS | VIEW_CALLS))
            add_records(out, mapped->entries);
        if (views & VIEW_ROLES)
            add_records(out, mapped->roles);
        if (views & VIEW_STORAGE)
            add_records(out, mapped->storage);
    }
    add_records(out, map->statuses);
}
