/* A contract is called through an interface that it does not inherit, so no compiler has held the
 * two together, and they have drifted apart. */
#include "analysis/ast/abi.h"
#include "analysis/ir/site.h"
#include "analysis/program/protocol.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"

/* With fewer functions in common, the likeness may be chance. */
enum { LEAST_IN_COMMON = 2 };

static bool has_signature(const struct implementer *candidate, const char *name,
                          const char *signature, const struct node **namesake)
{
    FOR_EACH (const struct node, base, candidate->node->parameters)
        FOR_EACH (const struct node, item, base->items) {
            if (!(item->traits & IS_EXPOSED) || !g_str_equal(item->name, name))
                continue;

            g_autofree char *own = abi_signature(candidate->program->ast, item);
            if (!own || g_str_equal(own, signature))
                return true; /* a fallback has no signature, and answers to all */
            *namesake = item;
        }
    return false;
}

static bool answers(const struct implementer *candidate, const struct ast *ast,
                    const struct node *declared, const struct node **namesake)
{
    g_autofree char *signature = abi_signature(ast, declared);

    return !signature || has_signature(candidate, declared->name, signature, namesake) ||
           has_signature(candidate, "fallback", "", namesake);
}

/* Standard functions do not count, since every token has them. */
static bool is_meant_by(const struct implementer *candidate, const struct ast *ast,
                        const struct node *interface)
{
    const struct node *namesake = NULL;
    unsigned own = 0, missing = 0;

    FOR_EACH (const struct node, item, interface->items) {
        if (item->kind != NODE_FUNCTION)
            continue;
        if (!answers(candidate, ast, item, &namesake))
            missing++;
        else
            own += !name_is_standard(item->name);
    }
    return own >= LEAST_IN_COMMON && own >= 2 * missing;
}

void rule_missing_function(struct audit *audit, const struct entry *entry)
{
    const struct ast *ast = entry->contract->ast;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct node *declared = step->call->function, *namesake = NULL;
        const struct node *interface = declared ? call_interface(step) : NULL;
        const struct implementer *meant = NULL;
        bool is_answered = false;

        if (!interface || !(interface->traits & IS_INTERFACE) || name_is_standard(declared->name))
            continue;

        const GPtrArray *candidates = protocol_implementers(entry->contract->program, interface);
        FOR_EACH (const struct implementer, candidate, candidates) {
            const struct node *other = NULL;

            is_answered |= candidate->inherits || answers(candidate, ast, declared, &other);
            if (!is_answered && !g_str_equal(candidate->node->name, entry->contract->name) &&
                is_meant_by(candidate, ast, interface)) {
                meant = candidate;
                namesake = other;
            }
        }
        if (is_answered || !meant)
            continue;

        g_autofree char *signature = abi_signature(ast, declared);
        cJSON *finding = audit_report(
            audit, "missing-function", step, NULL,
            "%s calls `%s` through %s. %s, which fits the rest of that interface, has no such "
            "function, so the call fails.",
            entry->name, signature, interface->name, meant->node->name);
        audit_evidence_at(finding, declared, "the interface declares the function so");
        audit_evidence_at(finding, namesake ? namesake : meant->node,
                          namesake ? "this one has other parameters, and so another selector"
                                   : "this contract has no function of that name");
    }
}
