#include "evaluation/table.h"

#include "sys/list.h"
#include "sys/text.h"

#include <stdio.h>

static void print_ratio(const cJSON *row, const char *key, int width, int decimals)
{
    const cJSON *ratio = json_get(row, key);

    if (cJSON_IsNumber(ratio))
        printf("%*.*f", width, decimals, ratio->valuedouble);
    else
        printf("%*s", width, "-");
}

static void print_row(const cJSON *row)
{
    g_autofree char *name = text_one_line(json_text(row, "name"));

    printf("%-26s%5d/%-4d", name, json_int(row, "found"), json_int(row, "labels"));
    print_ratio(row, "recall", 7, 3);
    printf("%7d/%-4d", json_int(row, "matched"), json_int(row, "scored"));
    print_ratio(row, "precision", 10, 3);
    printf("%8d", json_int(row, "alerts"));
    print_ratio(row, "alerts_per_target", 7, 2);
    putchar('\n');
}

void evaluation_print(const GPtrArray *results)
{
    const char *section = "all";

    printf("%-26s%8s%9s%11s%11s%8s%7s\n", "", "found", "recall", "matched", "precision", "alerts",
           "each");
    FOR_EACH (const cJSON, row, results) {
        if (!json_is(row, "kind", "evaluation"))
            continue;
        if (!json_is(row, "by", section)) {
            section = json_text(row, "by");
            printf("\nBy %s\n", section);
        }
        print_row(row);
    }
}
