/* This goes by names alone, so that it needs no compiler. Beside the names in the code there are
 * two kinds of made-up ones: "is Base", used by a contract that inherits all of Base, and
 * "file NAME", used by every piece to bring in its file's pragma and declarations. */
#include "llm/prompt/pieces.h"

#include "llm/prompt/tokens.h"
#include "solidity/token.h"
#include "sys/list.h"

enum {
    LONGEST_PREAMBLE = 40, /* lines of comment that stay with the code below them */
    SMALL_IMPORT = 4000,   /* bytes; leaving out some of such a file saves next to nothing */
};

struct line {
    bool has_code, starts_declaration;
    const struct span *contract;
    const struct span *function; /* of those that start here, the last to end */
    struct piece *piece;
};

/* With `lines`, only those that hold code. */
static char *print(const struct piece *piece, const struct line *lines)
{
    GString *text = g_string_new(NULL);

    for (int number = piece->line; number <= piece->end_line; number++) {
        g_autofree char *line = source_line(piece->source, number);

        if (!lines || lines[number].has_code)
            g_string_append_printf(text, "%d| %s\n", number, line ? line : "");
    }
    return g_string_free(text, false);
}

static void piece_free(void *item)
{
    struct piece *piece = item;
    GPtrArray *lists[] = {piece->names, piece->callees, piece->callers, piece->declarations,
                          piece->reads, piece->writes,  piece->access};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(piece->text);
    g_free(piece->code);
    g_free(piece);
}

static void variable_free(void *item)
{
    struct variable *variable = item;

    g_ptr_array_unref(variable->writers);
    g_free(variable->name);
    g_free(variable);
}

bool piece_has_body(const struct piece *piece)
{
    return piece->function && piece->source->text[piece->function->end - 1] == '}';
}

char *piece_name(const struct piece *piece)
{
    return g_strconcat(piece->contract ? piece->contract->name : "",
                       piece->contract && piece->function ? "." : "",
                       piece->function ? piece->function->name : "", NULL);
}

static const char *interned(const char *prefix, const char *name)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    return g_intern_string(whole);
}

static void add_lead(struct pieces *pieces, const char *name, const struct piece *piece,
                     const char *also)
{
    GArray *leads = g_hash_table_lookup(pieces->leads, name);
    if (!leads) {
        leads = g_array_new(false, false, sizeof(struct lead));
        g_hash_table_insert(pieces->leads, (char *)name, leads);
    }
    g_array_append_vals(leads, &(struct lead){piece, also}, 1);
}

static void connect_piece(struct pieces *pieces, struct piece *piece)
{
    const struct source *source = piece->source;
    const char *file = interned("file ", source->name);
    const char *contract = piece->contract ? g_intern_string(piece->contract->name) : NULL;
    const char *function = piece->function ? g_intern_string(piece->function->name) : NULL;

    g_ptr_array_add(piece->names, (char *)file);
    if ((!contract && !function) || (!source->audited && source->length <= SMALL_IMPORT))
        add_lead(pieces, file, piece, NULL);
    if (function)
        add_lead(pieces, function, piece, contract);
    if (contract) {
        g_ptr_array_add(piece->names, (char *)contract);
        add_lead(pieces, contract, piece, function);
        add_lead(pieces, interned("is ", contract), piece, NULL);
    }
}

static struct line *survey(const struct source *source)
{
    struct line *lines = g_new0(struct line, source_line_count(source) + 2);
    struct scanner scanner = scanner_on(source->text, source->length);

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;)
        lines[source_line_at(source, token.start - source->text)].has_code = true;
    for (guint i = 0; i < source->declaration_start->len; i++)
        lines[source_line_at(source, g_array_index(source->declaration_start, size_t, i))]
            .starts_declaration = true;

    FOR_EACH (const struct span, span, source->spans) {
        if (span->kind == SPAN_FUNCTION)
            lines[span->line].function = span;
        for (int line = span->line; span->kind == SPAN_CONTRACT && line <= span->end_line; line++)
            lines[line].contract = span;
    }
    return lines;
}

/* The last line of code before the next declaration, or before the contract's end. */
static int declaration_end(const struct source *source, const struct line *lines, int first)
{
    int last = first;

    for (int line = first + 1; line <= source_line_count(source); line++) {
        if (lines[line].starts_declaration || lines[line].function ||
            lines[line].contract != lines[first].contract)
            break;
        last = lines[line].has_code ? line : last;
    }
    return last;
}

static struct piece *cut_piece(const struct source *source, struct line *lines, int first)
{
    int code = first;
    while (code < source_line_count(source) && !lines[code].has_code &&
           code - first < LONGEST_PREAMBLE)
        code++;

    /* A function may start on the line where another ends. */
    bool declares = lines[code].starts_declaration && !lines[code].function;
    int last = declares ? declaration_end(source, lines, code) : code;
    for (int line = code; line <= last; line++)
        if (lines[line].function)
            last = MAX(last, lines[line].function->end_line);

    struct piece *piece = g_new(struct piece, 1);
    *piece = (struct piece){
        .source = source,
        .contract = lines[code].contract,
        .function = lines[code].function,
        .line = first,
        .end_line = last,
        .names = g_ptr_array_new(),
        .callees = g_ptr_array_new(),
        .callers = g_ptr_array_new(),
        .declarations = g_ptr_array_new(),
        .reads = g_ptr_array_new(),
        .writes = g_ptr_array_new(),
        .access = g_ptr_array_new(),
    };
    for (int line = first; line <= last; line++)
        lines[line].piece = piece;

    piece->header = piece->contract ? lines[piece->contract->line].piece : NULL;
    piece->text = print(piece, NULL);
    piece->code = print(piece, lines);
    piece->tokens = tokens_in(piece->text);
    piece->code_tokens = tokens_in(piece->code);
    return piece;
}

static bool declares_a_name(struct token token)
{
    return token_is(token, "struct") || token_is(token, "enum") || token_is(token, "type") ||
           token_is(token, "error") || token_is(token, "event") || token_is(token, "constant");
}

static void note_names(struct pieces *pieces, const struct source *source, const struct line *lines)
{
    struct scanner scanner = scanner_on(source->text, source->length);
    struct token previous = {TOKEN_END, "", 0};
    bool in_import = false, in_bases = false;

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END; previous = token) {
        in_import = token_is(token, "import") || (in_import && !token_is(token, ";"));
        in_bases = token_is(previous, "is") ||
                   (in_bases && !token_is(token, "{") && !token_is(token, ";"));
        struct piece *piece = lines[source_line_at(source, token.start - source->text)].piece;
        if (token.kind != TOKEN_WORD || !piece)
            continue;

        g_autofree char *word = token_text(token);
        const char *name = g_intern_string(word);

        /* To import a name is not to use it, but its uses under an alias would be missed. */
        struct scanner ahead = scanner;
        bool aliased = in_import && scan_if(&ahead, "as");
        if (!in_import || aliased)
            g_ptr_array_add(piece->names, (char *)name);
        if (in_bases || aliased)
            g_ptr_array_add(piece->names, (char *)interned("is ", name));
        if (!piece->contract && !piece->function && declares_a_name(previous))
            add_lead(pieces, name, piece, NULL);
    }
}

/* Only a word of its own heading counts: a parameter may be a view function too. */
static bool is_mutator(const struct source *source, const struct span *function)
{
    struct scanner scanner =
        scanner_on(source->text + function->start, function->end - function->start);
    int depth = 0;

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth > 0)
            continue;
        if (token_is(token, "{"))
            return true;
        if (token_is(token, "view") || token_is(token, "pure") || token_is(token, "constant") ||
            token_is(token, "modifier"))
            break;
    }
    return false;
}

static void add_source(struct pieces *pieces, const struct source *source)
{
    struct line *lines = survey(source);

    g_hash_table_insert(pieces->lines, source->name, lines);
    for (int line = 1; line <= source_line_count(source);) {
        struct piece *piece = cut_piece(source, lines, line);
        piece->order = pieces->all->len;
        g_ptr_array_add(pieces->all, piece);
        connect_piece(pieces, piece);
        line = piece->end_line + 1;
    }
    FOR_EACH (const struct span, function, source->functions)
        lines[function->line].piece->mutators += is_mutator(source, function);
    note_names(pieces, source, lines);
}

struct piece *piece_at(struct pieces *pieces, const struct source *source, int line)
{
    if (!g_hash_table_contains(pieces->lines, source->name))
        add_source(pieces, source);

    const struct line *lines = g_hash_table_lookup(pieces->lines, source->name);
    const struct piece *first = lines[1].piece;
    return first ? lines[CLAMP(line, 1, source_line_count(first->source))].piece : NULL;
}

struct pieces *pieces_of(const struct target *target)
{
    struct pieces *pieces = g_new(struct pieces, 1);

    pieces->all = g_ptr_array_new_with_free_func(piece_free);
    pieces->leads = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    pieces->lines = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    pieces->variables = g_ptr_array_new_with_free_func(variable_free);
    FOR_EACH (const struct source, source, target->sources)
        if (source->audited)
            add_source(pieces, source);
    FOR_EACH (const struct source, source, target->sources)
        if (!source->audited)
            add_source(pieces, source);
    return pieces;
}

void pieces_free(struct pieces *pieces)
{
    g_ptr_array_unref(pieces->variables);
    g_hash_table_unref(pieces->lines);
    g_hash_table_unref(pieces->leads);
    g_ptr_array_unref(pieces->all);
    g_free(pieces);
}
