/* Any bytes as a saved stream, serving as its own baseline, through every format. */
#include "report/baseline/baseline.h"
#include "report/baseline/saved.h"
#include "report/formats/format.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) records = saved_records((const char *)data, size, NULL);

    if (!records)
        return 0;
    g_autoptr(Baseline) baseline = baseline_new(g_ptr_array_ref(records), NULL);
    struct criteria criteria = {.baseline = baseline, .unfold = size % 2};
    g_autoptr(Report) report = report_new(records, &criteria);

    for (enum format format = FORMAT_TEXT; format <= FORMAT_HTML; format++) {
        g_autoptr(GString) out = render(report, format, (struct screen){.columns = 40});

        g_assert_true(g_utf8_validate(out->str, (gssize)out->len, NULL));
        g_assert_null(strchr(out->str, '\033'));
    }
    return 0;
}
