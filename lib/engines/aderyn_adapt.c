#include "engines/aderyn.h"

void aderyn_adapt(cJSON *ast)
{
    (void)ast;
}
