import { rmSync } from "node:fs";
import { argv } from "node:process";

// `force`, because a cleanup may run twice after a crash.
rmSync(argv[2], { force: true });
