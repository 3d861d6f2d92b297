// Private calls that read back what a script gave and the public ones do not return, for snapshots
// and the audit.
#pragma once

#include "binding/support/object.h"

extern const luaL_Reg CULL_READBACKS[];
