// Plays any string of bytes as operations on an octree, and checks it against the flat scan.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A command is an operation's number, how often to repeat it, how short memory is, and a seed.
enum { COMMAND_OPERATION, COMMAND_REPEATS, COMMAND_SHORTAGE, COMMAND_SEED, COMMAND_BYTES };

// Stops after as much work as `most_work` small edits are. Returns the most branches that the
// scene's octree had.
uint32_t replay(const uint8_t *bytes, size_t size, unsigned most_work);
