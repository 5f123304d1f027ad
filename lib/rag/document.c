/* Just enough Markdown to tell where a finding begins: front matter, headings and fences. */
#include "rag/document.h"

#include "sys/text.h"

#include <string.h>

/* Past this many bytes, a passage ends at its next blank line; past twice as many, at once. */
enum { PASSAGE_SIZE = 4000, TITLE_LENGTH = 200 };

#define CUSTOMARY_HEADING                                                                          \
    "^(?:\\W*+(?:a|affected|and|assessed|attack|bug|cause|code|concept|conditions|context|"        \
    "description|details?|exploit|external|finding|fix|fixed|how|impact|internal|is|it|"           \
    "likelihood|lines|location|mitigations?|not|of|path|poc|pre|proof|recogni[sz]e|"               \
    "recommend\\w*|references?|remediation|resolution|risk|root|scenario|severity|snippet|"        \
    "status|steps|summary|to|tools?|type|used|vulnerability|vulnerable|when)\\b)*+\\W*$"

struct splitter {
    struct passage next; /* the front matter, and where and under what title `text` began */
    GString *text;
    GPtrArray *passages;
};

void passage_free(struct passage *passage)
{
    g_free(passage->path);
    g_free(passage->title);
    g_free(passage->type);
    g_free(passage->impact);
    g_free(passage->swc);
    g_free(passage->cwe);
    g_free(passage->cues);
    g_free(passage->text);
    g_free(passage);
}

/* Editors embed pictures as base64, which would be indexed as thousands of words. */
static void drop_embedded_data(char *line)
{
    static const char mark[] = ";base64,";
    char *kept = strstr(line, mark);
    for (const char *at = kept; at && (*kept = *at); kept++) {
        if (strncmp(at++, mark, strlen(mark)) == 0)
            at += strspn(at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=,");
    }
}

static bool is_blank(const char *line)
{
    return !line[strspn(line, " \t")];
}

static bool is_rule(const char *line, const char *mark)
{
    size_t length = line ? strspn(line, mark) : 0;
    return length >= 3 && is_blank(line + length);
}

static void read_field(char *line, const char *name, char **field)
{
    if (g_ascii_strncasecmp(line, name, strlen(name)) != 0)
        return;
    char *value = g_strstrip(line + strlen(name));
    if ((*value == '"' || *value == '\'') && value[1] && strchr(value, '\0')[-1] == *value) {
        strchr(value, '\0')[-1] = '\0';
        value++;
    }
    *field = value;
}

/* Returns how many lines it takes. */
static int read_front_matter(char **lines, struct passage *fields)
{
    if (!is_rule(lines[0], "-"))
        return 0;
    int end = 1;
    while (lines[end] && !is_rule(lines[end], "-"))
        end++;
    if (!lines[end] || !g_regex_match_simple("^[\\w-]+:", lines[1], 0, 0))
        return 0;

    for (int i = 1; i < end; i++) {
        read_field(lines[i], "title:", &fields->title);
        read_field(lines[i], "type:", &fields->type);
        read_field(lines[i], "impact:", &fields->impact);
        read_field(lines[i], "swc:", &fields->swc);
        read_field(lines[i], "cwe:", &fields->cwe);
        read_field(lines[i], "cues:", &fields->cues);
    }
    return end + 1;
}

/* The words of the heading at lines[0], or NULL if it is none. */
static char *heading_at(char **lines)
{
    size_t level = strspn(lines[0], "#");
    if (level > 0)
        return level <= 6 && g_ascii_isspace(lines[0][level]) ? lines[0] + level : NULL;
    bool underlined = is_rule(lines[1], "=") || is_rule(lines[1], "-");
    return underlined && !is_blank(lines[0]) && !is_rule(lines[0], "-") ? lines[0] : NULL;
}

bool heading_is_customary(const char *heading)
{
    static GRegex *customary;
    if (!customary)
        customary = g_regex_new(CUSTOMARY_HEADING, G_REGEX_CASELESS, 0, NULL);
    return g_regex_match(customary, heading, 0, NULL);
}

/* Returns the mark of the code block that is open after this line, or 0. */
static char fence_after(const char *line, char fence)
{
    line += strspn(line, " \t");
    if (!g_str_has_prefix(line, "```") && !g_str_has_prefix(line, "~~~"))
        return fence;
    const char *rest = line + strspn(line, "`~");
    if (fence)
        return (char)(*line == fence && is_blank(rest) ? 0 : fence);
    return (char)(strchr(rest, '`') ? 0 : *line);
}

static void end_passage(struct splitter *splitter, int next_line)
{
    const struct passage *next = &splitter->next;
    struct passage *passage = g_new(struct passage, 1);
    *passage = (struct passage){
        .path = g_strdup(next->path),
        .line = next->line,
        .title =
            g_utf8_substring(next->title, 0, MIN(g_utf8_strlen(next->title, -1), TITLE_LENGTH)),
        .type = g_strdup(next->type),
        .impact = g_strdup(next->impact),
        .swc = g_strdup(next->swc),
        .cwe = g_strdup(next->cwe),
        .cues = g_strdup(next->cues),
        .text = g_strchomp(g_strdup(splitter->text->str)),
    };
    g_ptr_array_add(splitter->passages, passage);
    g_string_truncate(splitter->text, 0);
    splitter->next.line = next_line;
}

static void split(struct splitter *splitter, char **lines, int first)
{
    GString *text = splitter->text;
    bool has_heading = false;
    char fence = 0;
    for (int i = first; lines[i]; i++) {
        fence = fence_after(lines[i], fence);
        char *heading = fence ? NULL : heading_at(lines + i);
        if (heading && !heading_is_customary(heading)) {
            if (text->len > 0)
                end_passage(splitter, i + 1);
            i += heading == lines[i]; /* its underline */
            splitter->next.title = g_strstrip(heading);
            has_heading = true;
            continue;
        }

        size_t limit = is_blank(lines[i]) && !fence ? PASSAGE_SIZE : 2 * PASSAGE_SIZE;
        if (text->len > limit) {
            end_passage(splitter, i + 1);
            has_heading = false;
        }
        if (text->len > 0 || !is_blank(lines[i]))
            g_string_append_c(g_string_append(text, lines[i]), '\n');
    }
    if (text->len > 0 || has_heading)
        end_passage(splitter, 0);
}

GPtrArray *document_passages(const char *path, const char *bytes, size_t length)
{
    g_autofree char *decoded = text_decode(bytes, length);
    if (!decoded)
        return NULL;

    g_autofree char **lines = text_cut_lines(decoded);
    for (char **line = lines; *line; line++)
        drop_embedded_data(*line);
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(GString) text = g_string_new(NULL);
    struct splitter splitter = {
        .next = {(char *)path, 1, name, "", "", "", "", ""},
        .text = text,
        .passages = g_ptr_array_new_with_free_func((GDestroyNotify)passage_free),
    };
    split(&splitter, lines, read_front_matter(lines, &splitter.next));
    return splitter.passages;
}
