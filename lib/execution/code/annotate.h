/* Carries what the model knows of a contract over to its functions and instructions. */
#pragma once

#include "execution/code/artifact.h"

void annotate_artifact(struct artifact *artifact, struct arena *arena);
