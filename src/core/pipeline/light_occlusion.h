#pragma once

#include "core/pipeline/request.h"

// For an explanation: draws a pass's depth buffer again, if it has been released. False when out of
// memory.
bool cull_restore_pass(const Request *request, Context *context, int list);
