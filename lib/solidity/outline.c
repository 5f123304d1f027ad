#include "solidity/outline.h"

#include "solidity/token.h"

struct outliner {
    struct source *source;
    struct scanner scanner;
};

static bool is_one_of(struct token token, const char *const *words)
{
    while (*words && !token_is(token, *words))
        words++;
    return *words;
}

#define IS_ONE_OF(token, ...) is_one_of(token, (const char *const[]){__VA_ARGS__, NULL})

static int symbol_of(struct token token)
{
    return token.kind == TOKEN_SYMBOL ? *token.start : 0;
}

static size_t offset_of(const struct outliner *outliner, const char *at)
{
    return at - outliner->source->text;
}

static int line_of(const struct outliner *outliner, struct token token)
{
    return source_line_at(outliner->source, offset_of(outliner, token.start));
}

/* Passes the `{` or `;` that ends a heading, and returns it. Braces in arguments do not count. */
static int skip_heading(struct scanner *scanner)
{
    int parentheses = 0;
    for (struct token token; (token = scan_code(scanner)).kind != TOKEN_END;) {
        int symbol = symbol_of(token);
        parentheses += (symbol == '(') - (symbol == ')');
        if (symbol == ';' || (symbol == '{' && parentheses <= 0))
            return symbol;
    }
    return 0;
}

static void skip_body(struct scanner *scanner)
{
    struct token token;
    for (int depth = 1; depth > 0 && (token = scan_code(scanner)).kind != TOKEN_END;)
        depth += (symbol_of(token) == '{') - (symbol_of(token) == '}');
}

static void skip_declaration(struct scanner *scanner)
{
    if (skip_heading(scanner) == '{')
        skip_body(scanner);
}

static void append_type_token(GString *signature, struct token token)
{
    g_string_append_len(signature, token.start, (gssize)token.length);
    if (IS_ONE_OF(token, "uint", "int"))
        g_string_append(signature, "256");
}

/* A word is a parameter's name when it follows a complete type. */
static void append_parameter_types(GString *signature, struct scanner *scanner)
{
    g_string_append_c(signature, '(');
    bool after_type = false;
    for (int depth = scan_if(scanner, "("); depth > 0;) {
        struct scanner before = *scanner;
        struct token token = scan_code(scanner);
        int symbol = symbol_of(token);
        if (token.kind == TOKEN_END || symbol == '{' || symbol == ';') {
            *scanner = before;
            break;
        }
        depth += (symbol == '(') - (symbol == ')');
        if (depth > 0 && !(token.kind == TOKEN_WORD && after_type))
            append_type_token(signature, token);
        after_type = token.kind == TOKEN_WORD || symbol == ']' || symbol == ')';
    }
    g_string_append_c(signature, ')');
}

static struct span *open_span(struct outliner *outliner, enum span_kind kind, struct token first)
{
    struct source *source = outliner->source;
    struct span *span = g_new(struct span, 1);
    *span = (struct span){
        .kind = kind, .start = offset_of(outliner, first.start), .line = line_of(outliner, first)};
    g_ptr_array_add(source->spans, span);
    g_ptr_array_add(kind == SPAN_CONTRACT ? source->contracts : source->functions, span);
    return span;
}

static void close_span(const struct outliner *outliner, struct span *span)
{
    span->end = offset_of(outliner, outliner->scanner.at);
    span->end_line = source_line_at(outliner->source, span->end - 1);
}

/* The next token if it is a word, else `otherwise`. */
static char *take_name(struct scanner *scanner, const char *otherwise)
{
    struct scanner ahead = *scanner;
    struct token name = scan_code(&ahead);
    if (name.kind != TOKEN_WORD)
        return g_strdup(otherwise);
    *scanner = ahead;
    return token_text(name);
}

/* `function (uint) external handler;` declares a variable. */
static bool is_function_type(struct token first, struct scanner rest)
{
    return token_is(first, "function") && scan_if(&rest, "(") && skip_heading(&rest) != '{';
}

static bool starts_function(struct token first, struct scanner rest)
{
    if (IS_ONE_OF(first, "constructor", "fallback", "receive"))
        return scan_if(&rest, "(");
    return IS_ONE_OF(first, "function", "modifier") && !is_function_type(first, rest);
}

static void read_function(struct outliner *outliner, struct token first, struct span *contract)
{
    struct span *function = open_span(outliner, SPAN_FUNCTION, first);
    function->contract = contract;
    function->name = IS_ONE_OF(first, "function", "modifier")
                         ? take_name(&outliner->scanner, "fallback")
                         : token_text(first);

    GString *signature = g_string_new(function->name);
    append_parameter_types(signature, &outliner->scanner);
    function->signature = g_string_free(signature, false);
    skip_declaration(&outliner->scanner);
    close_span(outliner, function);
}

static void read_member(struct outliner *outliner, struct token first, struct span *contract)
{
    if (starts_function(first, outliner->scanner))
        read_function(outliner, first, contract);
    else if (first.kind == TOKEN_WORD)
        skip_declaration(&outliner->scanner);
}

static void note_declaration(struct outliner *outliner, struct token first)
{
    size_t start = offset_of(outliner, first.start);
    if (first.kind == TOKEN_WORD)
        g_array_append_val(outliner->source->declaration_start, start);
}

/* `is A, Module.B(1) {` gives A and B. */
static GPtrArray *bases_in(struct scanner heading)
{
    GPtrArray *bases = g_ptr_array_new_with_free_func(g_free);
    bool is_listing = false, expects_name = false;
    int depth = 0;
    for (struct token token; (token = scan_code(&heading)).kind != TOKEN_END;) {
        int symbol = symbol_of(token);
        depth += (symbol == '(') - (symbol == ')');
        if (symbol == ';' || (symbol == '{' && depth <= 0))
            break;
        if (expects_name && token.kind == TOKEN_WORD && scan_if(&heading, "."))
            continue;
        if (expects_name && token.kind == TOKEN_WORD)
            g_ptr_array_add(bases, token_text(token));
        is_listing |= token_is(token, "is");
        expects_name = is_listing && depth == 0 && (symbol == ',' || token_is(token, "is"));
    }
    return bases;
}

static void read_contract(struct outliner *outliner, struct token first)
{
    struct scanner *scanner = &outliner->scanner;
    struct span *contract = open_span(outliner, SPAN_CONTRACT, first);
    contract->name = take_name(scanner, "");
    contract->signature = g_strdup(contract->name);
    contract->bases = bases_in(*scanner);
    contract->is_abstract = IS_ONE_OF(first, "abstract", "interface");

    if (skip_heading(scanner) == '{') {
        for (struct token token; (token = scan_code(scanner)).length && symbol_of(token) != '}';) {
            note_declaration(outliner, token);
            read_member(outliner, token, contract);
        }
    }
    close_span(outliner, contract);
}

/* A version pragma that makes no sense is left to the compiler, which explains it best. */
static void read_pragma(struct outliner *outliner, struct token first)
{
    struct source *source = outliner->source;
    bool is_version = scan_if(&outliner->scanner, "solidity");
    g_autoptr(GString) text = g_string_new(NULL);
    const char *previous_end = NULL;
    for (struct token token;
         (token = scan_code(&outliner->scanner)).length && symbol_of(token) != ';';) {
        g_string_append(text, token.start == previous_end ? "" : " ");
        g_string_append_len(text, token.start, (gssize)token.length);
        previous_end = outliner->scanner.at;
    }
    if (!is_version)
        return;
    g_autoptr(Range) range = range_parse(text->str);
    if (range)
        range_narrow(source->versions, range);
    if (!source->pragma_line)
        source->pragma_line = line_of(outliner, first);
}

/* Every form of import has exactly one string. One that is not closed is left to the compiler. */
static void read_import(struct outliner *outliner)
{
    struct token token;
    do
        token = scan_code(&outliner->scanner);
    while (token.length && token.kind != TOKEN_STRING && symbol_of(token) != ';');
    if (token.kind != TOKEN_STRING || token.length < 2 ||
        token.start[token.length - 1] != *token.start)
        return;

    struct import_path *import = g_new(struct import_path, 1);
    *import = (struct import_path){token_string_value(token), line_of(outliner, token),
                                   offset_of(outliner, token.start),
                                   offset_of(outliner, outliner->scanner.at)};
    g_ptr_array_add(outliner->source->import_paths, import);
    skip_heading(&outliner->scanner);
}

static bool starts_declaration(struct token first, struct scanner rest)
{
    scan_if(&rest, "payable");
    return IS_ONE_OF(first, "pragma", "import", "abstract", "contract", "interface", "library",
                     "function", "struct", "enum", "error", "event", "type", "using") ||
           scan_if(&rest, "constant");
}

void outline_source(struct source *source)
{
    struct outliner outliner = {source, scanner_on(source->text, source->length)};
    struct scanner *scanner = &outliner.scanner;

    for (struct token first; (first = scan_code(scanner)).kind != TOKEN_END;) {
        note_declaration(&outliner, first);
        source->declares |= starts_declaration(first, *scanner);
        if (token_is(first, "pragma"))
            read_pragma(&outliner, first);
        else if (token_is(first, "import"))
            read_import(&outliner);
        else if (IS_ONE_OF(first, "contract", "interface", "library") ||
                 (token_is(first, "abstract") && scan_if(scanner, "contract")))
            read_contract(&outliner, first);
        else
            read_member(&outliner, first, NULL);
    }
}
