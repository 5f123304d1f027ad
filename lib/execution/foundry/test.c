#include "execution/foundry/test.h"

#include "execution/code/dialect.h"
#include "execution/foundry/speller.h"
#include "execution/harm/trim.h"

#include <string.h>

#define SPELL(...) arena_printf(writer->speller.arena, __VA_ARGS__)

static const char CHEATCODES[] =
    "interface Vm {\n"
    "    function addr(uint256 key) external returns (address);\n"
    "    function deal(address account, uint256 amount) external;\n"
    "    function etch(address account, bytes calldata code) external;\n"
    "    function setNonce(address account, uint64 nonce) external;\n"
    "    function startPrank(address sender, address origin) external;\n"
    "    function stopPrank() external;\n"
    "    function warp(uint256 time) external;\n"
    "    function roll(uint256 number) external;\n"
    "}\n";

static const char *const TEST_NAMES[HARM_KINDS] = {
    [HARM_GAIN] = "attackerGainsNothing",
    [HARM_PRIVILEGE] = "attackerGetsNoPrivilege",
    [HARM_DESTRUCTION] = "contractSurvives",
    [HARM_WRAP] = "noWrappedNumberIsStored",
    [HARM_UNPAID] = "failedPaymentIsNoticed",
    [HARM_LOCK] = "userCanGetOut",
    [HARM_INSOLVENCY] = "everyUserIsPaid",
    [HARM_TOTAL] = "totalEqualsItsSum",
    [HARM_LOST_DEPOSIT] = "bothDepositsComeBack",
    [HARM_EXCESS] = "reentryGainsNothing",
    [HARM_REPEAT] = "claimPaysOnce",
    [HARM_REPLAY] = "signatureServesOnce",
    [HARM_BLOCKADE] = "attackerBlocksNobody",
    [HARM_ERC20] = "tokenFollowsErc20",
    [HARM_ERC4626] = "vaultFollowsErc4626",
    [HARM_DEAD_FUNCTION] = "functionCanSucceed",
    [HARM_ASSERTION] = "assertHolds",
};

/* Each version here is the first of a dialect. */
static const struct dialect {
    gint64 first;
    const char *range, *mocks;
} DIALECTS[] = {
    {VERSION(0, 7, 0), ">=0.7.0", "Mocks.sol"},
    {VERSION(0, 6, 2), "^0.6.2", "Mocks-0.6.2.sol"},
    {VERSION(0, 6, 0), ">=0.6.0 <0.6.2", "Mocks-0.6.0.sol"},
    {VERSION(0, 5, 0), "^0.5.0", "Mocks-0.5.sol"},
    {0, "^0.4.22", "Mocks-0.4.sol"},
};

struct writer {
    const struct harm *harm;
    struct speller speller;
    GString *body;
    const struct account *sender; /* whom the calls are pranked as, or NULL */
    GHashTable *nonces;           /* struct account -> its next */
    GHashTable *defined;          /* the accounts that the set-up assigns */
    bool pins_addresses;
};

static const struct dialect *dialect_of(gint64 version)
{
    const struct dialect *dialect = DIALECTS;

    while (version < dialect->first)
        dialect++;
    return dialect;
}

const char *mocks_file_name(gint64 version)
{
    return dialect_of(version)->mocks;
}

char *test_name(const struct harm *harm)
{
    const struct span *contract = source_contract_around(harm->site->source, harm->site->start);
    const struct span *function = source_function_around(harm->site->source, harm->site->start);
    char *name = g_strconcat(contract ? contract->name : "File", function ? "_" : NULL,
                             function ? function->name : NULL, NULL);

    return g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

static void write_line(struct writer *writer, const char *line)
{
    g_string_append_printf(writer->body, "%s%s\n", *line ? "        " : "", line);
}

/* Braces let go of the arrays that it needs, since the stack has room for few. */
static void write_statement(struct writer *writer, const char *statement)
{
    GString *preamble = writer->speller.preamble;

    if (!preamble->len) {
        write_line(writer, SPELL("%s;", statement));
        return;
    }

    g_auto(GStrv) lines = g_strsplit(SPELL("%s%s;", preamble->str, statement), "\n", 0);
    write_line(writer, "{");
    for (char **line = lines; *line; line++)
        write_line(writer, SPELL("    %s", *line));
    write_line(writer, "}");
    g_string_truncate(preamble, 0);
}

static void become(struct writer *writer, const struct account *sender)
{
    if (sender == writer->sender)
        return;
    if (!sender) {
        write_line(writer, "vm.stopPrank();");
    } else {
        const struct account *origin = sender->operator? sender->operator: sender;

        if (!g_str_has_suffix(writer->body->str, "{\n"))
            write_line(writer, "");
        write_line(writer,
                   SPELL("vm.startPrank(%s, %s);", spell_address(&writer->speller, sender->address),
                         spell_address(&writer->speller, origin->address)));
    }
    writer->sender = sender;
}

static const char *creation_of(struct writer *writer, const struct action *action)
{
    struct speller *speller = &writer->speller;
    uint64_t nonce = GPOINTER_TO_UINT(g_hash_table_lookup(writer->nonces, action->sender));

    if (writer->pins_addresses && nonce != action->nonce)
        write_line(writer, SPELL("vm.setNonce(%s, %" G_GUINT64_FORMAT ");",
                                 spell_address(speller, action->sender->address), action->nonce));
    g_hash_table_insert(writer->nonces, (void *)action->sender,
                        GUINT_TO_POINTER(action->nonce + 1));

    const char *made = spell_action(speller, action);
    return action->to->logic
               ? spell_conversion(speller, action->to->artifact, SPELL("address(%s)", made))
               : made;
}

static void write_definition(struct writer *writer, const struct action *action)
{
    struct speller *speller = &writer->speller;
    const struct account *account = action->to;
    const char *value;

    if (action->kind == ACTION_CREATE)
        value = creation_of(writer, action);
    else if (action->kind == ACTION_PLACE)
        value = spell_conversion(speller, account->artifact,
                                 spell_address_literal(speller, account->address));
    else
        value = spell_conversion(speller, account->artifact,
                                 SPELL("address(%s.%s())", spell_account(speller, action->sender),
                                       action->function->name));
    write_statement(writer, SPELL("%s = %s", spell_account(speller, account), value));
    if (action->kind == ACTION_PLACE)
        write_line(writer, SPELL("vm.etch(address(%s), type(%s).runtimeCode);", account->name,
                                 spell_contract(speller, account->artifact)));
    g_hash_table_add(writer->defined, (void *)account);
}

static void write_actions(struct writer *writer, const GPtrArray *script)
{
    struct speller *speller = &writer->speller;

    FOR_EACH (const struct action, action, script) {
        if (action->kind == ACTION_CALL || action->kind == ACTION_CREATE)
            become(writer, action->sender);
        if (action->wait)
            write_line(writer, SPELL("wait(%s);", spell_duration(speller, action->wait)));
        if (action->kind == ACTION_FUND)
            write_line(writer,
                       SPELL("vm.deal(%s, %s);", spell_address(speller, action->to->address),
                             spell_ether(speller, action->value)));
        else if (action->kind == ACTION_CALL)
            write_statement(writer, spell_action(speller, action));
        else
            write_definition(writer, action);
    }
}

static const char *spell_term(struct writer *writer, const struct term *term)
{
    struct speller *speller = &writer->speller;
    const char *number = term->call ? spell_action(speller, term->call)
                         : term->holder
                             ? SPELL("%s.balance", spell_address(speller, term->holder->address))
                             : spell_number(speller, term->constant);
    bool is_narrow =
        term->call &&
        ((const struct abi_type *)term->call->function->outputs->members->pdata[0])->bits <
            WORD_BITS;

    number = is_narrow ? SPELL("uint256(%s)", number) : number;
    return term->exponent ? SPELL("%s * 1e%u", number, term->exponent) : number;
}

/* The terms of one time, after `sum` if that is not NULL. */
static const char *spell_sum(struct writer *writer, const char *sum, const GArray *terms,
                             bool early)
{
    for (guint i = 0; i < terms->len; i++) {
        const struct term *term = &g_array_index(terms, struct term, i);

        if (term->is_early == early)
            sum = sum ? SPELL("%s + %s", sum, spell_term(writer, term)) : spell_term(writer, term);
    }
    return sum;
}

/* Reads a side's early terms into a variable, and gives the side as it is at the end. */
static const char *write_side(struct writer *writer, const GArray *terms, const char *variable)
{
    const char *early = spell_sum(writer, NULL, terms, true);

    if (early)
        write_line(writer, SPELL("uint256 %s = %s;", variable, early));
    return spell_sum(writer, early ? variable : NULL, terms, false);
}

static const char *condition_of(struct writer *writer, const char *left, const char *right)
{
    const char *unless = writer->harm->attack->len ? "!done || " : "";
    const char *within = SPELL("%s <= %s", left ? left : "0", right ? right : "0");

    switch (writer->harm->expectation) {
    case EXPECT_REFUSAL:
        return "!done";
    case EXPECT_AT_MOST:
        return SPELL("%s%s", unless, within);
    case EXPECT_SUCCESS:
        return left ? SPELL("served || %s", within) : SPELL("%sserved", unless);
    default:
        return "keccak256(reply) != keccak256(abi.encodeWithSignature(\"Panic(uint256)\", 1))";
    }
}

static void write_test(struct writer *writer)
{
    const struct harm *harm = writer->harm;
    const char *left = write_side(writer, harm->left, "before");
    const char *right = write_side(writer, harm->right,
                                   left && g_str_has_prefix(left, "before") ? "quoted" : "before");

    if (harm->attack->len)
        write_line(writer, "bool done = run(\"attack()\");");
    if (harm->expectation == EXPECT_NO_PANIC)
        write_line(
            writer,
            "(, bytes memory reply) = address(this).call(abi.encodeWithSignature(\"leave()\"));");
    else if (harm->epilogue->len)
        write_line(writer, harm->expectation == EXPECT_SUCCESS ? "bool served = run(\"leave()\");"
                                                               : "run(\"leave()\");");
    write_line(writer, "require(");
    write_line(writer, SPELL("    %s,", condition_of(writer, left, right)));
    write_line(writer, SPELL("    \"%s\"", harm->text));
    write_line(writer, ");");
}

static void write_function(struct writer *writer, const char *name, const GPtrArray *script)
{
    if (!script->len)
        return;
    g_string_append_printf(writer->body, "\n    function %s() external {\n", name);
    write_actions(writer, script);
    become(writer, NULL);
    g_string_append(writer->body, "    }\n");
}

static void write_helpers(struct writer *writer)
{
    g_string_append(writer->body,
                    "\n"
                    "    // A fix may make a step revert, which must not end the test.\n"
                    "    function run(string memory step) private returns (bool) {\n"
                    "        (bool ok, ) = address(this).call(abi.encodeWithSignature(step));\n"
                    "        return ok;\n"
                    "    }\n");
    g_string_append_printf(writer->body,
                           "\n"
                           "    function wait(uint256 time) private {\n"
                           "        clock += time;\n"
                           "        vm.warp(%d + clock);\n"
                           "        vm.roll(%d + clock / %d);\n"
                           "    }\n",
                           START_TIME, START_BLOCK, SECONDS_PER_BLOCK);
    if (writer->speller.pays)
        g_string_append(writer->body, "\n"
                                      "    function pay(address to, uint256 amount) private {\n"
                                      "        (bool ok, ) = to.call{value: amount}(\"\");\n"
                                      "        require(ok);\n"
                                      "    }\n");
}

static void write_functions(struct writer *writer)
{
    const struct harm *harm = writer->harm;

    g_string_assign(writer->body, "\n    function setUp() public {\n");
    write_line(writer, "wait(0);");
    write_actions(writer, harm->set_up);
    write_actions(writer, harm->prelude);
    become(writer, NULL);
    g_string_append_printf(writer->body, "    }\n\n    function test_%s() public {\n",
                           TEST_NAMES[harm->kind]);
    write_test(writer);
    g_string_append(writer->body, "    }\n");
    write_function(writer, "attack", harm->attack);
    write_function(writer, "leave", harm->epilogue);
    write_helpers(writer);
}

/* A contract that another has created is known only by its address. */
static char *declarations(struct writer *writer)
{
    struct speller *speller = &writer->speller;
    GString *text =
        g_string_new("    Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);\n    "
                     "uint256 clock;\n\n");

    FOR_EACH (const struct account, account, speller->world->accounts) {
        if (!g_hash_table_contains(speller->accounts, account))
            continue;
        if (account->key) {
            g_string_append_printf(text, "    address %s = vm.addr(0x%" G_GINT64_MODIFIER "x);\n",
                                   account->name, account->key);
            continue;
        }
        g_string_append_printf(text, "    %s %s", spell_contract(speller, account->artifact),
                               account->name);
        if (!g_hash_table_contains(writer->defined, account)) {
            g_string_append_printf(
                text, " = %s",
                spell_conversion(speller, account->artifact,
                                 spell_address_literal(speller, account->address)));
            speller->needs_addresses = true;
        }
        g_string_append(text, ";\n");
    }
    return g_string_free(text, false);
}

static void append_imports(GString *text, const struct speller *speller)
{
    const struct codebase *codebase = speller->world->codebase;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct import, first, speller->imports) {
        bool is_mock = first->source == codebase->mock_source;

        if (!g_hash_table_add(done, (void *)first->source))
            continue;
        FOR_EACH (const struct import, import, speller->imports)
            if (import->source == first->source) {
                g_string_append_printf(text, "%s%s", import == first ? "import {" : ", ",
                                       import->name);
                if (!g_str_equal(import->name, import->alias))
                    g_string_append_printf(text, " as %s", import->alias);
            }
        g_string_append_printf(text, "} from \"%s%s\";\n", is_mock ? "./" : AUDITED_PREFIX,
                               is_mock ? mocks_file_name(codebase->solc->version)
                                       : first->source->name);
    }
}

static void append_pragmas(GString *text, const struct writer *writer)
{
    gint64 version = writer->harm->world->codebase->solc->version;
    g_autoptr(Range) range = range_parse(dialect_of(version)->range);

    range_narrow(range, writer->harm->site->source->versions);

    g_autofree char *versions = range_print(range);
    g_string_append_printf(text, "pragma solidity %s;\n", versions);
    if (writer->speller.uses_structs && version < VERSION(0, 8, 0))
        g_string_append(text, "pragma experimental ABIEncoderV2;\n");
}

char *test_source(const struct harm *harm)
{
    g_autoptr(GString) body = g_string_new(NULL),
                       text = g_string_new("// SPDX-License-Identifier: UNLICENSED\n");
    g_autoptr(GHashTable) nonces = g_hash_table_new(NULL, NULL),
                          defined = g_hash_table_new(NULL, NULL);
    g_autofree char *name = test_name(harm), *variables = NULL;
    struct writer writer = {harm, speller_new(harm->world), body, NULL, nonces, defined};

    /* Only once all is spelled is it known whether the addresses matter. */
    for (int pass = 0; pass < 2; pass++) {
        writer.pins_addresses = writer.speller.needs_addresses;
        writer.speller.locals = 0;
        g_hash_table_remove_all(nonces);
        write_functions(&writer);
        g_free(variables);
        variables = declarations(&writer);
    }
    append_pragmas(text, &writer);
    g_string_append_c(text, '\n');
    append_imports(text, &writer.speller);
    g_string_append_printf(text, "\n%s\n// Fails while %s.\n// The fault is at %s:%d.\n",
                           CHEATCODES, harm->text, harm->site->source->name, harm->site->line);
    if (harm_assumption(harm))
        g_string_append_printf(text, "// It assumes %s.\n", harm_assumption(harm));
    g_string_append_printf(text, "contract %s_Test {\n%s%s}\n", name, variables, body->str);
    speller_clear(&writer.speller);
    return in_dialect(text->str, harm->world->codebase->solc->version);
}
