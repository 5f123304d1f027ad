/* A hash of typed data that departs from its own type, and so from what a wallet signs under
 * EIP-712. */
#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

#include <string.h>

/* A type hash may be kept in a variable that is set once. */
static const struct value *initial_value(const struct value *value)
{
    if (value->kind == VALUE_STATE && !value->count && value->slot->writes->len == 1)
        return ((const struct step *)value->slot->writes->pdata[0])->value;
    return value;
}

/* The text that a type hash is made of, up to the first part that is not written out; or NULL. */
static char *hashed_text(const struct value *hash)
{
    hash = value_plain(initial_value(value_plain(hash)));
    if (!value_is(hash, OP_KECCAK256) || hash->count != 1)
        return NULL;

    const struct value *text = value_plain(hash->operands[0]);
    if (!value_is(text, OP_ENCODE_PACKED) && !value_is(text, OP_CONCAT))
        return value_is_string(text) ? g_strdup(text->name) : NULL;

    GString *joined = g_string_new(NULL);
    for (unsigned i = 0; i < text->count && value_is_string(value_plain(text->operands[i])); i++)
        g_string_append(joined, value_plain(text->operands[i])->name);
    return g_string_free(joined, false);
}

/* The members of "Name(type name,...)", each as it is written; or NULL for any other text, such as
 * the signature of a function. */
static char **members_of(const char *text)
{
    g_autoptr(GRegex) shape = g_regex_new("^\\w+ ?\\(( ?[\\w.\\[\\]]+ +\\w+[^()]*)\\)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(shape, text, 0, &match))
        return NULL;

    g_autofree char *list = g_match_info_fetch(match, 1);
    return g_strsplit(list, ",", -1);
}

/* The classes of types that are told apart. A member of any other is encoded as its hash. */
enum sort { SORT_ADDRESS, SORT_NUMBER, SORT_BOOLEAN, SORT_WORD, SORT_COMPOUND, SORT_UNKNOWN };

static enum sort sort_of(const char *type)
{
    if (strchr(type, '[') || word_among(type, "string bytes") ||
        g_str_has_prefix(type, "string ") || g_str_has_prefix(type, "bytes ") ||
        g_str_has_prefix(type, "literal_string ") || g_str_has_prefix(type, "struct "))
        return SORT_COMPOUND;
    if (type_is_address(type))
        return SORT_ADDRESS;
    if (type_bits(type) || g_str_has_prefix(type, "enum "))
        return SORT_NUMBER;
    if (type_fixed_bytes(type))
        return SORT_WORD;
    return g_str_equal(type, "bool") ? SORT_BOOLEAN : SORT_UNKNOWN;
}

static const char *field_type(const struct value *encoding, unsigned position)
{
    const GPtrArray *arguments = encoding->node->items;

    return position < arguments->len ? ((const struct node *)arguments->pdata[position])->type : "";
}

/* abi.encode puts an offset and a length before the items of a list. */
static bool hashes_list_with_header(const struct value *field)
{
    const struct value *bytes =
        value_is(field, OP_KECCAK256) && field->count == 1 ? field->operands[0] : NULL;

    return value_is(bytes, OP_ENCODE) && bytes->count == 1 && strstr(field_type(bytes, 0), "[]");
}

static char *member_fault(const char *member, const struct value *encoding, unsigned position)
{
    g_auto(GStrv) words = g_strsplit(member, " ", -1);
    const char *type = field_type(encoding, position);

    if (g_strv_length(words) != 2 || !*words[0] || !*words[1])
        return g_strdup_printf("its type has stray spaces in `%s`", member);
    if (word_among(words[0], "uint int uint[] int[]"))
        return g_strdup_printf("its type does not give the width of `%s`", member);

    enum sort declared = sort_of(words[0]), given = sort_of(type);
    if (given == SORT_COMPOUND)
        return g_strdup_printf("`%s` is encoded as it is, and not as its hash", member);
    if (declared == SORT_COMPOUND && hashes_list_with_header(encoding->operands[position]))
        return g_strdup_printf("`%s` is hashed with its offset and length", member);
    if (value_is(encoding, OP_ENCODE_PACKED) && given != SORT_UNKNOWN && type_bits(type) != 256 &&
        type_fixed_bytes(type) != 32)
        return g_strdup_printf("`%s` is packed into less than a word", member);
    if (declared == SORT_COMPOUND)
        declared = SORT_WORD;

    /* A plain word may stand for anything, and what is converted is so on purpose. */
    bool is_converted = value_is(encoding->operands[position], OP_CAST) || type_bits(type) == 160;
    if (declared != given && declared != SORT_UNKNOWN && given != SORT_UNKNOWN &&
        given != SORT_WORD && !is_converted)
        return g_strdup_printf("a value of type %s stands in the place of `%s`", type, member);
    return NULL;
}

/* A struct of fixed size is spread over several members. */
static bool has_spread_field(const struct value *encoding)
{
    for (unsigned i = 1; i < encoding->count; i++) {
        const char *type = field_type(encoding, i);

        if (g_str_has_prefix(type, "struct ") ||
            (value_is(encoding, OP_ENCODE_PACKED) && sort_of(type) == SORT_COMPOUND))
            return true;
    }
    return false;
}

static char *fault_of(const struct value *encoding, char **members)
{
    unsigned count = g_strv_length(members);
    char *fault = NULL;

    if (has_spread_field(encoding))
        return NULL;
    if (count != encoding->count - 1)
        return g_strdup_printf("the number of members is %u in its type and %u in the encoding",
                               count, encoding->count - 1);
    for (unsigned i = 0; i < count && !fault; i++)
        fault = member_fault(members[i], encoding, i + 1);
    return fault;
}

void rule_typed_data(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_BUILTIN, entry) {
        const struct value *hash = step->value;
        const struct value *encoding =
            value_is(hash, OP_KECCAK256) && hash->count == 1 ? hash->operands[0] : NULL;

        if ((!value_is(encoding, OP_ENCODE) && !value_is(encoding, OP_ENCODE_PACKED)) ||
            encoding->count < 2 || !step->node->source->audited)
            continue;

        g_autofree char *text = hashed_text(encoding->operands[0]);
        g_auto(GStrv) members = text ? members_of(text) : NULL;
        g_autofree char *fault = members ? fault_of(encoding, members) : NULL;
        if (!fault)
            continue;

        cJSON *finding = audit_report(audit, "typed-data-mismatch", step, step->node,
                                      "This hash is not the one that a wallet signs under EIP-712: "
                                      "%s.",
                                      fault);
        audit_evidence_at(finding, value_plain(encoding->operands[0])->node,
                          "the type of the message is given here");
    }
}
