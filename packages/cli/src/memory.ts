import module from "node:module";
import { setFlagsFromString } from "node:v8";

/** Node 24's. A later V8 would complain of a flag that it has dropped. */
const NEWEST_KNOWN_V8 = 13;

const FLAGS = [
  // Start-up has already grown the young generation as far as helps. Node 24 would go on to 128 MB.
  "--semi-space-growth-factor=1",
  "--heap-growing-percent=30",
  // Optimising undici's HTTP parser takes 25 MB, and more time than it saves.
  "--no-wasm-dynamic-tiering",
  "--no-wasm-tier-up",
];

/** Keeps a long run's memory near what it really holds. Call it after loading: new flags void the compile cache. */
export function holdMemoryDown(): void {
  if (parseInt(process.versions.v8) > NEWEST_KNOWN_V8) return;
  (module as { flushCompileCache?: () => void }).flushCompileCache?.();
  FLAGS.forEach((flag) => setFlagsFromString(flag));
}
