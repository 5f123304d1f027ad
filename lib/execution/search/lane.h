/* One lane of a search: its machine, where it stands, and what it has found in this round. */
#pragma once

#include "execution/search/opening.h"
#include "execution/search/search.h"

enum { KNOWN_WORDS = 12, LONGEST_SCRIPT = 24 };

/* What a sequence of actions has led to, beside the EVM's state. */
struct course {
    double takings[ASSET_LIMIT]; /* the attacker's, in tokens */
    Word known[KNOWN_WORDS];     /* a ring of arguments and logged words */
    unsigned known_count;
    const struct account *pumped; /* a pool whose price the attacker has moved, or NULL */
    bool has_traded;
    bool is_undisturbed; /* since the opening, none but the attacker has acted */
};

/* A state that is worth coming back to. */
struct waypoint {
    GPtrArray *script;
    struct evm_snapshot *snapshot;
    uint64_t time;
    struct course course;
    uint16_t edge; /* that it was the first to take */
};

/* How the calls of one entry point have fared. */
struct tally {
    guint64 tries;
    struct action *example; /* the last that took a new branch, or NULL */
    bool has_succeeded, has_asked_market;
    GPtrArray *deepest; /* the script whose last call failed after the most branches, or NULL */
    unsigned depth;
};

/* What the rounds so far have found. Lanes only read it. */
struct corpus {
    const struct search_plan *plan;
    struct openings openings;
    GPtrArray *states; /* the openings come first */
    struct tally *tallies;
    uint8_t edges[EDGE_COUNT];
};

struct lane {
    const struct corpus *corpus;
    struct machine *machine;
    struct guesser guesser;
    struct moment start;
    struct guesser judge; /* with a machine of its own, so that a judgement disturbs nothing */
    struct court court;
    const struct aim *aim; /* of this round, or NULL */
    guint64 deadline;      /* what its machine will have spent at the end of the round */

    GPtrArray *script;
    struct course course;
    unsigned events; /* of the script's last action */

    GPtrArray *states, *harms;
    struct tally *tallies;
    GHashTable *suspicions; /* how often each was judged, so that none is judged for ever */
};

struct lane *lane_new(const struct corpus *corpus);
void lane_free(struct lane *lane);

struct waypoint *lane_capture(struct lane *lane);
void lane_restore(struct lane *lane, const struct waypoint *state);
void waypoint_free(struct waypoint *state);

/* A place within one burst of calls, to go back to. */
struct bookmark {
    struct moment moment;
    guint length;
    struct course course;
};

struct bookmark lane_bookmark(struct lane *lane);
void lane_go_back(struct lane *lane, const struct bookmark *bookmark);

enum progress { CALL_FAILED, CALL_MADE, HARM_FOUND };

/* Takes an action, repairs it if need be, adds it to the script and looks for harm. `point` is its
 * entry point, or NULL if it calls a mock.  */
enum progress lane_act(struct lane *lane, struct action *action, const struct entry_point *point);

/* Whether the users of the opening can still leave. */
void lane_check_exits(struct lane *lane);
