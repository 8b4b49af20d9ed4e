import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

export const HAS_GROUPS = process.platform !== "win32";

const TERM_GRACE_MS = 1000;

/** Each line of input lists the live groups. The input ends when we do, even by SIGKILL, when no handler of ours runs. */
const WATCHDOG = `
while read -r line; do groups=$line; done
[ -z "$groups" ] && exit
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

const groups = new Set<number>();
let watchdog: ChildProcess | undefined;

/** Makes sure that the group which `pid` leads does not outlive this process. */
export function guardGroup(pid: number): void {
  if (groups.size === 0) {
    process.on("exit", killAll);
    if (HAS_GROUPS) watchdog = startWatchdog();
  }
  groups.add(pid);
  tellWatchdog();
}

/** Sends TERM to what is left of the group, and KILL to what survives that. */
export async function endGroup(pid: number): Promise<void> {
  const deadline = Date.now() + TERM_GRACE_MS;
  let isAlive = signalGroup(pid, "SIGTERM");
  while (isAlive && Date.now() < deadline) {
    await sleep(10);
    isAlive = signalGroup(pid, 0);
  }
  if (isAlive) signalGroup(pid, "SIGKILL");

  groups.delete(pid);
  tellWatchdog();
  if (groups.size === 0) {
    process.off("exit", killAll);
    watchdog?.stdin?.end();
    watchdog = undefined;
  }
}

/** Returns whether the group may still have members. */
function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  if (!HAS_GROUPS) {
    spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"], { windowsHide: true });
    return false;
  }
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

function killAll(): void {
  for (const pid of groups) signalGroup(pid, "SIGKILL");
  groups.clear();
  tellWatchdog();
}

function tellWatchdog(): void {
  watchdog?.stdin?.write(`${[...groups].join(" ")}\n`);
}

function startWatchdog(): ChildProcess {
  const child = spawn("/bin/sh", ["-c", WATCHDOG, "alidade-watchdog"], {
    detached: true,
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without a shell there is no watchdog, and the exit handler still covers every death but SIGKILL.
  child.on("error", () => {}).unref();
  child.stdin?.on("error", () => {});
  return child;
}
