#include "execution/foundry/speller.h"

#include "analysis/ast/words.h"
#include "execution/guess/guess.h"
#include "sys/keccak.h"

#include <string.h>

#define SPELL(...) arena_printf(speller->arena, __VA_ARGS__)

struct speller speller_new(const struct world *world)
{
    struct arena *arena = arena_new();

    return (struct speller){world, arena, arena_list(arena), g_hash_table_new(NULL, NULL),
                            g_string_new(NULL)};
}

void speller_clear(struct speller *speller)
{
    arena_free(speller->arena);
    g_hash_table_unref(speller->accounts);
    g_string_free(speller->preamble, true);
}

static const char *import_name(struct speller *speller, const struct source *source,
                               const char *name)
{
    unsigned namesakes = g_str_equal(name, "Vm");

    FOR_EACH (const struct import, import, speller->imports) {
        if (import->source == source && g_str_equal(import->name, name))
            return import->alias;
        namesakes += g_str_equal(import->name, name);
    }

    struct import *import = arena_alloc(speller->arena, sizeof *import);
    *import = (struct import){source, SPELL("%s", name),
                              namesakes ? SPELL("%s_%u", name, namesakes + 1) : SPELL("%s", name)};
    g_ptr_array_add(speller->imports, import);
    return import->alias;
}

const char *spell_contract(struct speller *speller, const struct artifact *artifact)
{
    return import_name(speller, artifact->source, artifact->name);
}

static const struct node *declared_in(const struct codebase *codebase, const struct source *source,
                                      const char *name)
{
    FOR_EACH (const struct node, file, codebase->files)
        if (file->source == source)
            FOR_EACH (const struct node, item, file->items)
                if (g_str_equal(item->name, name) && item->kind != NODE_UNKNOWN &&
                    item->kind != NODE_FUNCTION)
                    return item;
    return NULL;
}

/* In the nearest of the owner's imports; or NULL. */
static const struct node *declaration_of(const struct speller *speller,
                                         const struct artifact *owner, const char *name)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();

    g_ptr_array_add(queue, (void *)owner->source);
    FOR_EACH (const struct source, source, queue) {
        const struct node *found = declared_in(speller->world->codebase, source, name);

        if (found)
            return found;
        FOR_EACH (struct source, import, source->imports)
            if (!g_ptr_array_find(queue, import, NULL))
                g_ptr_array_add(queue, import);
    }
    return NULL;
}

/* `path` is such as "Pool.Key". */
static const char *declared_name(struct speller *speller, const struct artifact *owner,
                                 const char *path)
{
    const char *rest = strchrnul(path, '.');
    const char *first = arena_text(speller->arena, path, (size_t)(rest - path));
    const struct node *declaration = declaration_of(speller, owner, first);

    return SPELL("%s%s",
                 import_name(speller, declaration ? declaration->source : owner->source, first),
                 rest);
}

static bool accepts_ether(const struct node *contract)
{
    FOR_EACH (const struct node, base, contract->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (item->kind == NODE_FUNCTION && item->traits & IS_PAYABLE &&
                word_among(item->name, "receive fallback"))
                return true;
    return false;
}

/* An account whose own type fits is passed as it is. */
static const char *spell_as_contract(struct speller *speller, const struct artifact *owner,
                                     struct abi_value value)
{
    const char *name = value.type->declared + strlen("contract ");
    const struct node *wanted = declaration_of(speller, owner, name);
    const struct account *account = world_account_at(speller->world, word_read(value.at));
    const struct artifact *given = account ? account->artifact : NULL;

    if (given &&
        (owner->mock || (given->node && g_ptr_array_find(given->node->parameters, wanted, NULL))))
        return spell_account(speller, account);
    return SPELL(wanted && accepts_ether(wanted) ? "%s(payable(%s))" : "%s(%s)",
                 declared_name(speller, owner, name), spell_address(speller, word_read(value.at)));
}

static bool is_elementary(const struct abi_type *type)
{
    return g_str_equal(type->declared, type->spelling) ||
           g_str_equal(type->declared, "address payable");
}

static const char *type_name(struct speller *speller, const struct artifact *owner,
                             const struct abi_type *type)
{
    const char *space = strchr(type->declared, ' ');

    if (type->kind == ABI_ARRAY)
        return SPELL("%s%s", type_name(speller, owner, type->element),
                     strrchr(type->spelling, '['));
    return is_elementary(type) ? type->declared
                               : declared_name(speller, owner, space ? space + 1 : type->declared);
}

const char *spell_account(struct speller *speller, const struct account *account)
{
    g_hash_table_add(speller->accounts, (void *)account);
    return account->name;
}

/* With the checksum of EIP-55, without which solc refuses it. */
const char *spell_address_literal(struct speller *speller, Word address)
{
    g_autofree char *digits = word_hex(address, ADDRESS_BITS / 8);
    uint8_t hash[KECCAK_BYTES];

    if (word_is_zero(address))
        return "address(0)";
    keccak256(digits, hash);
    for (size_t i = 0; digits[i]; i++)
        if (hash[i / 2] & (i % 2 ? 0x08 : 0x80))
            digits[i] = g_ascii_toupper(digits[i]);
    return SPELL("0x%s", digits);
}

const char *spell_address(struct speller *speller, Word address)
{
    const struct account *account = world_account_at(speller->world, address);

    if (account)
        return account->artifact ? SPELL("address(%s)", spell_account(speller, account))
                                 : spell_account(speller, account);
    speller->needs_addresses |= !word_is_zero(address);
    return spell_address_literal(speller, address);
}

const char *spell_conversion(struct speller *speller, const struct artifact *artifact,
                             const char *address)
{
    return SPELL(artifact_function(artifact, "") ? "%s(payable(%s))" : "%s(%s)",
                 spell_contract(speller, artifact), address);
}

const char *spell_number(struct speller *speller, Word number)
{
    enum { UNIT = 18, LONGEST = 12 };
    g_autofree char *digits = word_decimal(number, 0), *in_units = word_decimal(number, UNIT);

    if (word_width(word_subtract(WORD_MAX, number)) < WORD_BITS / 2)
        return SPELL("~uint256(%s)", spell_number(speller, word_subtract(WORD_MAX, number)));
    return strlen(digits) > LONGEST && strlen(in_units) <= LONGEST ? SPELL("%se18", in_units)
                                                                   : SPELL("%s", digits);
}

const char *spell_ether(struct speller *speller, Word wei)
{
    const char *number = spell_number(speller, wei);

    return g_str_has_suffix(number, "e18")
               ? SPELL("%.*s ether", (int)(strlen(number) - strlen("e18")), number)
               : number;
}

const char *spell_duration(struct speller *speller, uint64_t seconds)
{
    uint64_t unit = seconds % DAY == 0 ? DAY : seconds % HOUR == 0 ? HOUR : 1;

    return SPELL("%" G_GUINT64_FORMAT " %s", seconds / unit,
                 unit == DAY    ? "days"
                 : unit == HOUR ? "hours"
                                : "seconds");
}

static const char *spell_hex(struct speller *speller, struct bytes bytes)
{
    char *digits = arena_alloc(speller->arena, 2 * bytes.size + 1);

    for (size_t i = 0; i < bytes.size; i++) {
        g_snprintf(digits + 2 * i, 3, "%02x", bytes.data[i]);
        speller->needs_addresses |= i > 0 && bytes.data[i];
    }
    return digits;
}

static const char *spell_integer(struct speller *speller, struct abi_value value)
{
    Word word = word_read(value.at);

    speller->needs_addresses |= word_width(word) > WORD_BITS / 2 &&
                                word_width(word_subtract(WORD_MAX, word)) > WORD_BITS / 2;
    if (value.type->kind == ABI_INT && word_width(word) == WORD_BITS)
        return SPELL("-%s", spell_number(speller, word_subtract(WORD_ZERO, word)));
    return spell_number(speller, word);
}

/* A model may have proposed it. With no punctuation left, no later rewrite can match in it. */
static const char *spell_string(struct speller *speller, struct bytes text)
{
    g_autoptr(GString) literal = g_string_new(NULL);

    for (const uint8_t *at = text.data; at < text.data + text.size; at++)
        g_string_append_printf(literal, g_ascii_isalnum(*at) || *at == ' ' ? "%c" : "\\x%02x", *at);
    return SPELL("\"%s\"", literal->str);
}

/* As its type in the ABI. */
static const char *spell_leaf(struct speller *speller, struct abi_value value)
{
    switch (value.type->kind) {
    case ABI_ADDRESS:
        return spell_address(speller, word_read(value.at));
    case ABI_BOOL:
        return word_is_zero(word_read(value.at)) ? "false" : "true";
    case ABI_STRING:
        return spell_string(speller, abi_content(value));
    case ABI_BYTES:
        return abi_count(value) ? SPELL("hex\"%s\"", spell_hex(speller, abi_content(value)))
                                : "\"\"";
    case ABI_FIXED_BYTES:
        if (word_is_zero(word_read(value.at)))
            return SPELL("%s(0)", value.type->spelling);
        return SPELL("%s(hex\"%s\")", value.type->spelling,
                     spell_hex(speller, (struct bytes){value.at, value.type->bits / 8}));
    default:
        return spell_integer(speller, value);
    }
}

static const char *spell_value(struct speller *speller, const struct function *function,
                               struct abi_value value);

static const char *spell_parts(struct speller *speller, const struct function *function,
                               struct abi_value value)
{
    const char *list = "";

    for (unsigned i = 0; i < abi_count(value); i++)
        list = SPELL("%s%s%s", list, i ? ", " : "",
                     function ? spell_value(speller, function, abi_part(value, i))
                              : spell_plainly(speller, abi_part(value, i)));
    return list;
}

static const char *spell_array(struct speller *speller, const struct function *function,
                               struct abi_value value)
{
    const char *type = type_name(speller, function->artifact, value.type);
    const char *made = SPELL("new %s(%u)", type, abi_count(value));

    if (abi_count(value) == 0)
        return made;

    const char *name = SPELL("list%u", ++speller->locals);
    g_string_append_printf(speller->preamble, "%s memory %s%s%s;\n", type, name,
                           value.type->length ? "" : " = ", value.type->length ? "" : made);
    for (unsigned i = 0; i < abi_count(value); i++) {
        const char *element = spell_value(speller, function, abi_part(value, i));

        g_string_append_printf(speller->preamble, "%s[%u] = %s;\n", name, i, element);
    }
    return name;
}

static bool is_overloaded(const struct function *function)
{
    FOR_EACH (const struct function, other, function->artifact->functions)
        if (other != function && g_str_equal(other->name, function->name) &&
            other->inputs->members->len == function->inputs->members->len)
            return true;
    return false;
}

static const char *spell_value(struct speller *speller, const struct function *function,
                               struct abi_value value)
{
    const struct abi_type *type = value.type;

    if (type->kind == ABI_ARRAY)
        return spell_array(speller, function, value);
    if (g_str_has_prefix(type->declared, "contract "))
        return spell_as_contract(speller, function->artifact, value);
    if (type->kind == ABI_TUPLE) {
        speller->uses_structs = true;
        return SPELL("%s(%s)", type_name(speller, function->artifact, type),
                     spell_parts(speller, function, value));
    }

    const char *leaf = spell_leaf(speller, value);
    if (g_str_equal(type->declared, "address payable"))
        return SPELL("payable(%s)", leaf);
    if (is_elementary(type))
        return type->kind <= ABI_INT && is_overloaded(function)
                   ? SPELL("%s(%s)", type->spelling, leaf)
                   : leaf;

    const char *name = type_name(speller, function->artifact, type);
    return SPELL(g_str_has_prefix(type->declared, "enum ") ? "%s(%s)" : "%s.wrap(%s)", name, leaf);
}

const char *spell_plainly(struct speller *speller, struct abi_value value)
{
    const struct account *account = value.type->kind == ABI_ADDRESS
                                        ? world_account_at(speller->world, word_read(value.at))
                                        : NULL;

    if (value.type->kind == ABI_ARRAY || value.type->kind == ABI_TUPLE)
        return SPELL(value.type->kind == ABI_ARRAY ? "[%s]" : "(%s)",
                     spell_parts(speller, NULL, value));
    return account ? account->name : spell_leaf(speller, value);
}

static const char *spell_arming(struct speller *speller, const struct action *action)
{
    const struct action *inner = action->inner;
    const char *arguments = spell_parts(speller, inner->function, action_arguments(inner));
    const char *data = inner->function->kind == FUNCTION_FALLBACK
                           ? "\"\""
                           : SPELL("abi.encodeWithSignature(\"%s\"%s%s)",
                                   inner->function->signature, *arguments ? ", " : "", arguments);

    return SPELL("%s, %s, %s, %s", spell_address(speller, inner->to->address),
                 spell_ether(speller, inner->value), data,
                 spell_leaf(speller, abi_part(action_arguments(action), 3)));
}

const char *spell_action(struct speller *speller, const struct action *action)
{
    const struct function *function = action->function;
    const char *value = word_is_zero(action->value)
                            ? ""
                            : SPELL("{value: %s}", spell_ether(speller, action->value));
    const char *arguments = action->inner
                                ? spell_arming(speller, action)
                                : spell_parts(speller, function, action_arguments(action));

    speller->uses_structs |= strpbrk(function->outputs->spelling + 1, "([") != NULL ||
                             strchr(function->inputs->spelling, '[');
    if (function->kind == FUNCTION_CONSTRUCTOR)
        return SPELL("new %s%s(%s)", spell_contract(speller, function->artifact), value, arguments);
    if (function->kind == FUNCTION_NAMED)
        return SPELL("%s.%s%s(%s)", spell_account(speller, action->to), function->name, value,
                     arguments);
    speller->pays = true;
    return SPELL("pay(%s, %s)", spell_address(speller, action->to->address),
                 spell_ether(speller, action->value));
}
