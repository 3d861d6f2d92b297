#!/usr/bin/env lua
os.exit(require "cull.tools.command"(arg))
