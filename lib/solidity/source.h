/* One Solidity file: its text, its lines, and the spans of its contracts and functions. */
#pragma once

#include "solidity/pragma.h"

#include <glib.h>
#include <stdbool.h>

#define SOURCE_SIZE_LIMIT ((size_t)32 << 20)

enum span_kind { SPAN_CONTRACT, SPAN_FUNCTION };

/* A contract, interface or library; or a function, modifier, constructor, fallback or receive. */
struct span {
    enum span_kind kind;
    char *name;
    char *signature; /* "withdraw(uint256)": tells overloads apart, ignores layout and names */
    const struct span *contract; /* NULL at file level */
    size_t start, end;           /* bytes of the text */
    int line, end_line;
    GPtrArray *bases; /* the names in a contract's `is` list, without any "Module." */
    bool is_abstract; /* of a contract: declared so, or an interface */
};

/* What an import statement asks for, as written. */
struct import_path {
    char *path;
    int line;
    size_t start, end; /* bytes of the text that its string takes, quotes included */
    int growth;        /* how many bytes longer the string is than in the file, once redirected */
};

struct source {
    char *path; /* as the user would type it from the working directory */
    char *text; /* valid UTF-8 that solc accepts, on the same lines as the file */
    size_t length;
    GPtrArray *spans;                 /* of struct span, in order of their start */
    GArray *line_start;               /* of size_t */
    GPtrArray *contracts, *functions; /* the same spans, by kind */
    GArray *declaration_start;        /* of size_t: all at file or contract level, in order */
    bool declares;                    /* whether anything in it begins as Solidity does */

    struct range *versions;  /* what all its `pragma solidity` lines allow; any, if it has none */
    int pragma_line;         /* of the first of them, or 0 */
    GPtrArray *import_paths; /* of struct import_path, in order */

    /* The rest is set for the sources of a target. */
    char *name;         /* the source unit name under which it is compiled */
    bool audited;       /* findings in it are reported; false for a dependency */
    bool is_stand_in;   /* made by us for a missing file; there is none at `path` */
    GPtrArray *imports; /* of struct source, direct imports only */
    char *problem;      /* why it cannot be compiled, when that is known beforehand */
};

typedef struct source Source;

struct source *source_read(const char *path, GError **error);
struct source *source_from_text(const char *path, const char *text, size_t length);
void source_free(struct source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Makes the import statements ask for `paths`, one each, moving no line. NULL leaves one be. */
void source_redirect_imports(struct source *source, const char *const *paths);

/* As source_read, once per process and path. NULL when it cannot be read. */
const struct source *source_cached(const char *path);

int source_line_count(const struct source *source);
int source_line_at(const struct source *source, size_t offset);

/* The column in the file, from 1 and in bytes, whether or not imports were redirected. */
int source_column_at(const struct source *source, size_t offset);

/* The way back, in a source as it was read. The line must exist; any column will do. */
size_t source_offset_at(const struct source *source, int line, int column);

/* A copy of one line without its ending; NULL when there is no such line. */
char *source_line(const struct source *source, int line);

/* The span that encloses a line, or NULL. */
const struct span *source_function_at(const struct source *source, int line);
const struct span *source_contract_at(const struct source *source, int line);

/* The same for an offset, which tells apart the spans that share a line. */
const struct span *source_function_around(const struct source *source, size_t offset);
const struct span *source_contract_around(const struct source *source, size_t offset);
