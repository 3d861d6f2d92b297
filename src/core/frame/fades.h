// How far each object of a view's result has gone toward its next level, or toward being dropped.
#pragma once

#include "core/pipeline/request.h"

// Writes one for each entry of the context's list.
void cull_find_fades(const Request *request, const Context *context, float *fades);
