import { createFetch, invalidInput, type LoadedProgram, serverPlanOf, signIn } from "@alidade/core";
import { counted } from "@alidade/core/reports";

import { interruptible } from "../interruption.js";
import type { ServersFlag } from "../options.js";
import { loadDeclarations } from "../runtime.js";
import { note, print, screenOf } from "../terminal/output.js";
import { oneLine, printable } from "../terminal/text.js";

export async function login(spec: string, server: string | undefined, flags: ServersFlag): Promise<void> {
  const program = await loadDeclarations(spec, flags.servers);
  const plan = { ...serverPlanOf(program, chooseServer(program, server)), hasActions: false };
  const { paint } = screenOf(process.stderr);
  const showUrl = (url: string): void =>
    note(`Open this address in a browser on this machine, and sign in:\n\n  ${paint.cyan(printable(url))}\n`);
  const network = createFetch(plan.env);
  try {
    const { tools } = await interruptible((signal) =>
      signIn(plan, { fetch: network.fetch, cwd: process.cwd(), signal, showUrl }),
    );
    print(`Signed in to ${oneLine(plan.name)}, which offers ${counted(tools.length, "tool")}.`);
  } finally {
    await network.close();
  }
}

function chooseServer({ file, servers, registry }: LoadedProgram, wanted: string | undefined): string {
  const remote = [...servers.values()].filter(({ source }) => "url" in source).map(({ name }) => name);
  const name = wanted ?? (remote.length === 1 ? remote[0] : undefined);
  const choices = remote.length > 0 ? `Its remote servers are: ${remote.join(", ")}.` : "It declares no remote server.";
  if (name === undefined) {
    const several = `Name the server of ${file} to sign in to. ${choices}`;
    throw invalidInput("usage", remote.length > 0 ? several : `${file} declares no remote server to sign in to.`);
  }

  if (!servers.has(name) && !registry.find("servers", name)) {
    throw invalidInput("unknown-server", `${file} has no server \`${name}\`. ${choices}`);
  }
  return name;
}
