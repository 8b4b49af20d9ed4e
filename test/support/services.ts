import { execFile, execFileSync, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import pg from "pg";

import { findProgram } from "./programs.js";

function requireProgram(name: string): string {
  const found = findProgram(name);
  if (!found) throw new Error(`These tests need ${name} on PATH. On Debian: apt-get install postgresql redis-server`);
  return found;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a server, waits until its log says `ready`, and returns the function that ends it. */
async function launch(
  program: string,
  args: string[],
  { ready, stopSignal, ...options }: SpawnOptions & { ready: RegExp; stopSignal: NodeJS.Signals },
) {
  const child = spawn(requireProgram(program), args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  const endWithUs = () => child.kill(stopSignal);
  process.once("exit", endWithUs);
  let log = "";
  await new Promise<void>((resolve, reject) => {
    const read = (text: Buffer) => {
      log = (log + String(text)).slice(-4000);
      if (ready.test(log)) resolve();
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(`${program} did not start:\n${log}`)), reject);
  });
  return async (signal = stopSignal) => {
    process.off("exit", endWithUs);
    child.kill(signal);
    await exited;
  };
}

/** Postgres refuses to run as root. */
function postgresUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

/** A real Postgres on loopback. `createDatabase()` gives the URL of a new, empty database. Call `stop()` at the end. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "alidade-postgres-"));
  const options = { ...postgresUser(), cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  if (options.uid && options.gid) chownSync(folder, options.uid, options.gid);
  const setUp = ["-D", folder, "-U", "alidade", "-A", "trust", "-E", "UTF8", "--no-sync"];
  await promisify(execFile)(requireProgram("initdb"), setUp, options);
  const port = await freePort();
  const end = await launch("postgres", ["-D", folder, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"], {
    ...options,
    ready: /ready to accept connections/,
    stopSignal: "SIGQUIT",
  });
  const urlOf = (database: string) => `postgres://alidade@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    url: urlOf("postgres"),
    port,
    async createDatabase() {
      const name = `test_${++databases}`;
      const client = new pg.Client(urlOf("postgres"));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    async stop() {
      await end();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/**
 * A real Redis on loopback, which logs every write to disk. `kill()` crashes it, and `restart()` brings it back on the
 * same port with the same data, crashing it first if it is running. Call `stop()` at the end.
 */
export async function startRedis() {
  const folder = mkdtempSync(join(tmpdir(), "alidade-redis-"));
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder, "--save", "", "--appendonly", "yes"];
  const start = () => launch("redis-server", args, { ready: /Ready to accept connections/, stopSignal: "SIGKILL" });
  let end = await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    kill: () => end(),
    async restart() {
      await end();
      end = await start();
    },
    async stop() {
      await end();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
