#include "stream/json.h"

#include "stream/lossless.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/text.h"

#include <limits.h>
#include <stdalign.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

static bool is_utf8(const char *text, size_t length)
{
    return text_is_plain(text, length) || g_utf8_validate_len(text, length, NULL);
}

static cJSON *parse_whole(const char *text, size_t length, GError **error)
{
    const char *at = text;
    cJSON *value = cJSON_ParseWithLengthOpts(text, length, &at, false);
    while (value && at < text + length && g_ascii_isspace(*at))
        at++;
    if (value && at == text + length)
        return value;
    fail(error, "not valid JSON (at byte %td)", at - text + 1);
    cJSON_Delete(value);
    return NULL;
}

cJSON *json_parse(const char *text, size_t length, GError **error)
{
    if (!is_utf8(text, length)) {
        g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
        return json_parse(valid, strlen(valid), error);
    }
    int depth;
    g_autoptr(GString) hidden = lossless_hide(text, length, &depth);
    if (depth > JSON_DEPTH_LIMIT) {
        fail(error, "JSON nested deeper than the limit of %d levels", JSON_DEPTH_LIMIT);
        return NULL;
    }
    if (!hidden)
        return parse_whole(text, length, error);
    cJSON *value = parse_whole(hidden->str, hidden->len, error);
    if (value)
        lossless_restore_numbers(value);
    return value;
}

void json_print_into(GString *text, const cJSON *value)
{
    size_t start = text->len;
    for (size_t room = CLAMP(text->allocated_len - start - 1, 1024, 1 << 20);; room *= 4) {
        if (room > INT_MAX)
            die(EXIT_INCOMPLETE, "a JSON value is too large to write");
        g_string_set_size(text, start + room);
        if (cJSON_PrintPreallocated((cJSON *)value, text->str + start, (int)room, false))
            break;
    }
    g_string_truncate(text, start + strlen(text->str + start));
    if (!is_utf8(text->str + start, text->len - start)) {
        g_autofree char *valid = g_utf8_make_valid(text->str + start, -1);
        g_string_append(g_string_truncate(text, start), valid);
    }
    lossless_restore_escapes(text, start);
}

void json_print_line(GString *text, const cJSON *value)
{
    json_print_into(text, value);
    g_string_append_c(text, '\n');
}

char *json_print(const cJSON *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_print_into(text, value);
    return g_strndup(text->str, text->len);
}

static void *allocate_for_good(size_t size)
{
    static GSList *blocks;
    static char *next;
    static size_t left;
    size = (size + alignof(cJSON) - 1) & ~(alignof(cJSON) - 1);
    if (size > left) {
        left = (size / HUGE_PAGE + 1) * HUGE_PAGE;
        next = g_aligned_alloc(1, left, HUGE_PAGE);
        if (blocks) /* past a small input, page faults are a third of the work */
            madvise(next, left, MADV_HUGEPAGE);
        blocks = g_slist_prepend(blocks, next);
    }
    left -= size;
    next += size;
    return next - size;
}

static void keep(void *memory G_GNUC_UNUSED)
{
}

void json_never_free(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate_for_good, .free_fn = keep});
}

int json_compare(const cJSON *a, const cJSON *b)
{
    int order = COMPARE(a->type & 0xFF, b->type & 0xFF);
    if (!order)
        order = COMPARE(a->valuedouble, b->valuedouble);
    if (!order)
        order = g_strcmp0(a->valuestring, b->valuestring);
    for (a = a->child, b = b->child; !order && a && b; a = a->next, b = b->next) {
        order = g_strcmp0(a->string, b->string);
        if (!order)
            order = json_compare(a, b);
    }
    return order ? order : COMPARE(a != NULL, b != NULL);
}

cJSON *json_get(const cJSON *object, const char *key)
{
    if (!object || (object->type & 0xFF) != cJSON_Object)
        return NULL;
    /* Most keys differ in their first byte, and this is the hottest loop of every filter. */
    for (cJSON *field = object->child; field; field = field->next) {
        if (field->string[0] == key[0] && strcmp(field->string, key) == 0)
            return field;
    }
    return NULL;
}

const char *json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

const char *json_text(const cJSON *object, const char *key)
{
    const char *text = json_string(object, key);
    return text ? text : "";
}

int json_int(const cJSON *object, const char *key)
{
    const cJSON *number = json_get(object, key);
    return cJSON_IsNumber(number) ? number->valueint : 0;
}

bool json_is(const cJSON *object, const char *key, const char *text)
{
    const char *found = json_string(object, key);
    return found && text && strcmp(found, text) == 0;
}

bool json_has_string(const cJSON *array, const char *text)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, array) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0)
            return true;
    }
    return false;
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value)
{
    cJSON *old = json_get(object, key);
    cJSON_AddItemToObjectCS(object, key, value);
    if (old && value)
        cJSON_ReplaceItemViaPointer(object, old, cJSON_DetachItemViaPointer(object, value));
    return value;
}

void json_set_string(cJSON *object, const char *key, const char *text)
{
    if (text)
        json_set(object, key, cJSON_CreateString(text));
    else
        json_remove(object, key);
}

void json_set_number(cJSON *object, const char *key, double number)
{
    json_set(object, key, cJSON_CreateNumber(number));
}

void json_set_bool(cJSON *object, const char *key, bool value)
{
    json_set(object, key, cJSON_CreateBool(value));
}

void json_remove(cJSON *object, const char *key)
{
    cJSON_Delete(cJSON_DetachItemViaPointer(object, json_get(object, key)));
}

void json_append_string(cJSON *array, const char *text)
{
    cJSON_AddItemToArray(array, cJSON_CreateString(text));
}
