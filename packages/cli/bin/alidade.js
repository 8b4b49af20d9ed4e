#!/usr/bin/env node
import module from "node:module";

// From Node 22 on, later starts skip most compiling.
module.enableCompileCache?.();
await import("../dist/main.js");
