/* Shapes are guesses from the text alone, so that they work on code that does not compile. They
 * choose what to read, and never decide a finding. */
#include "rag/shapes.h"

#include "solidity/token.h"

/* Bounds the time that the patterns can take. */
enum { LONGEST_CODE = 8000 };

#define GROUP "(\\((?:[^()]++|(?-1))*+\\))"
#define ARGUMENT "(?:[^(),]++|" GROUP ")*+"
#define STATEMENT "(?:^|[;{}?]|\\belse )"
#define HEADER "\\b(?:function|modifier)\\b[^{;]*"

/* A name with its members, indexes and calls, up to a member still to come. */
#define RECEIVER "(?!(?:require|assert|return|if)\\b)\\w++(?:\\.\\w++|\\[[^;=]*?\\]|" GROUP ")*?"

#define LIBRARY_METHOD                                                                             \
    "(?:add|sub|mul|div|mod|min|max|push|pop|encode\\w*|decode|to[A-Z]\\w*|(?:mul|div)[A-Z]\\w*)"
#define READING_METHOD "(?:balanceOf|totalSupply|decimals|allowance|blockhash|get[A-Z]\\w*)"
#define PAYING_VERB "transfer|safeMint|swap|send(?!er)|pay(?!able)"
#define PAYING_HELPER "\\b(?<!function )(?=[_a-z])\\w*?(?i:" PAYING_VERB ")\\w*\\("
#define WRITING_HELPER "_?(?:mint|burn|set|update)\\w*\\("
#define METHOD "(?<!super)\\.(?!" LIBRARY_METHOD "\\(|" READING_METHOD "\\()[a-z]\\w*+[({]"
#define CALL "(?:" METHOD "|" PAYING_HELPER ")"
#define LOW_LEVEL "\\.(?:call|callcode|delegatecall|send)\\b"
#define WRITE                                                                                      \
    STATEMENT "(?:delete\\b|" WRITING_HELPER "|"                                                   \
              "\\w++(?:\\.\\w++|\\[[^;=]*\\])*+(?:[-+*/|]?=(?!=)|\\+\\+|--))"
#define OPERAND "[\\w)\\]]"
#define LOOP "\\b(?:for|while)\\("
#define TIME "\\b(?:block\\.timestamp|now)\\b"
#define BLOCK "\\b(?:block\\.\\w++|blockhash|now)\\b"

#define CALLER "(?:msg\\.sender|_msgSender\\(\\))"
#define GUARD                                                                                      \
    "\\b(?i:_?only\\w+|\\w+only|auth|requiresAuth|restricted|hasRole|_check(?:Owner|Role))\\b"     \
    "|" CALLER "[=!]=|[=!]=" CALLER
#define HIDDEN HEADER "\\b(?:internal|private)\\b"
#define READ_ONLY HEADER "\\b(?:view|pure|constant)\\b"
#define LOCK "\\b(?i:nonReentrant|noReentran\\w+|lock|mutex)\\b"

static const struct shape {
    const char *name;
    const char *pattern;
    const char *unless;
    bool needs_wrapping;
} shapes[] = {
    {"external_call", CALL, READ_ONLY},
    {"write_after_call", CALL "(*COMMIT).*?" WRITE, READ_ONLY "|" LOCK},
    {"low_level_call", LOW_LEVEL},
    {"ignored_call", STATEMENT RECEIVER LOW_LEVEL},
    {"ignored_token_result",
     STATEMENT RECEIVER "\\.(?:transfer|transferFrom|approve)\\(" ARGUMENT ","},
    {"sends_ether", "\\.value\\(|\\{value:|\\.(?:send|transfer)\\(" ARGUMENT "\\)"},
    {"pays_caller", CALLER "\\)?\\.(?:send|transfer|call)\\b"},
    {"call_in_loop", LOOP "(*COMMIT).*?" CALL},
    {"loop_over_array", LOOP "[^{]*\\.length"},
    {"any_loop", LOOP},
    {"open_function", "\\bfunction\\b[^{;]*\\{", GUARD "|" HIDDEN "|" READ_ONLY},
    {"guarded_function", GUARD},
    {"stores_caller", "[^=!<>]=" CALLER ";"},
    {"adds_or_subtracts", "[-+]=|" OPERAND "[-+][\\w(]", .needs_wrapping = true},
    {"multiplies", OPERAND "\\*", .needs_wrapping = true},
    {"divides", OPERAND "/|\\.div\\(|[a-z]Div\\w*\\("},
    {"divides_then_multiplies", "(?:/|\\.div\\()[^;,+-]*?(?:(?<!\\*)\\*(?!\\*)|\\.mul\\()"},
    {"takes_remainder", "%|\\.mod\\("},
    {"narrowing_cast", "\\bu?int(?!256|160)\\d+\\("},
    {"sign_cast", "\\bint\\d*\\(|\\buint\\d*\\(-"},
    {"reads_time", TIME},
    {"hashes_block_data", "\\b(?:keccak256|sha3|sha256)\\([^;]*?" BLOCK "|" BLOCK "[^;]*?%"},
    {"reads_own_balance", "\\bthis\\)?\\.balance\\b|\\bbalanceOf\\(address\\(this\\)"},
    {"compares_balance", "\\bbalance(?:Of" GROUP ")?[=!]="},
    {"zero_argument", "\\.\\w++\\([^;]*?,0[,)]"},
    {"address_parameter", HEADER "\\baddress\\b", HIDDEN "|" READ_ONLY "|address\\(0"},
    {"unset_local", "\\bfunction\\b(*COMMIT).*?[;{}(](?:u?int\\d*|address|bool|bytes\\d+) \\w+;"},
    {"inherits", "\\bcontract \\w+ is "},
    {"floating_pragma", "\\bpragma solidity[>^~]"},
};

static bool matches(GRegex **compiled, const char *pattern, const char *code)
{
    if (!*compiled)
        *compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_OPTIMIZE, 0, NULL);
    return g_regex_match(*compiled, code, 0, NULL);
}

GPtrArray *shapes_in(const char *code, bool arithmetic_wraps)
{
    static struct {
        GRegex *pattern, *unless;
    } compiled[G_N_ELEMENTS(shapes)];

    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const struct shape *shape = &shapes[i];
        if (shape->needs_wrapping && !arithmetic_wraps)
            continue;
        if (matches(&compiled[i].pattern, shape->pattern, code) &&
            !(shape->unless && matches(&compiled[i].unless, shape->unless, code)))
            g_ptr_array_add(names, (char *)shape->name);
    }
    return names;
}

char *code_compact(const char *text, size_t length)
{
    GString *code = g_string_new(NULL);
    struct scanner scanner = scanner_on(text, length);
    bool follows_word = false;
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        bool is_word = token.kind == TOKEN_WORD || token.kind == TOKEN_NUMBER;
        if (code->len + token.length > LONGEST_CODE && token.kind != TOKEN_STRING)
            break;
        if (is_word && follows_word)
            g_string_append_c(code, ' ');
        if (token.kind == TOKEN_STRING)
            g_string_append(code, "\"\"");
        else if (g_utf8_validate_len(token.start, token.length, NULL))
            g_string_append_len(code, token.start, (gssize)token.length);
        follows_word = is_word;
    }
    return g_string_free(code, FALSE);
}
