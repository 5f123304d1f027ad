/* cJSON made strict, lossless and case-sensitive. Getters accept NULL and the wrong type. */
#pragma once

#include <cjson/cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Parses exactly one value. What cJSON would damage (\u0000, lone surrogates, long numbers) is
 * held in a form that json_print restores. Invalid UTF-8 becomes U+FFFD. */
cJSON *json_parse(const char *text, size_t length, GError **error);

/* One line of valid UTF-8, without the newline. Free it with g_free. */
char *json_print(const cJSON *value);
void json_print_into(GString *text, const cJSON *value);

/* Appends the value and a newline: one line of NDJSON. */
void json_print_line(GString *text, const cJSON *value);

/* For a filter that keeps every value until it exits: allocation becomes several times faster,
 * and cJSON_Delete frees nothing. Call it before making any value, and use one thread. */
void json_never_free(void);

/* An order on all values, in which only those that print alike are equal. */
int json_compare(const cJSON *a, const cJSON *b);

cJSON *json_get(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key); /* NULL when absent */
const char *json_text(const cJSON *object, const char *key);   /* "" when absent */
int json_int(const cJSON *object, const char *key);            /* 0 when absent */
bool json_is(const cJSON *object, const char *key, const char *text);
bool json_has_string(const cJSON *array, const char *text);

/* Setters replace an existing field in place. The key is not copied: pass a literal.
 * json_set takes the value, and returns it. A NULL text removes the field. */
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
void json_set_string(cJSON *object, const char *key, const char *text);
void json_set_number(cJSON *object, const char *key, double number);
void json_set_bool(cJSON *object, const char *key, bool value);
void json_remove(cJSON *object, const char *key);

void json_append_string(cJSON *array, const char *text);
