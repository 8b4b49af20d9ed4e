#!/usr/bin/env node
// The command of an install from git, which links only this package's own.
import "@alidade/cli/bin/alidade.js";
