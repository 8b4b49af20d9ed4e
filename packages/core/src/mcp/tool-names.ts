import { hashOfJson } from "../hash.js";

const LEGAL = /^[A-Za-z_][\w-]{0,63}$/;
const STEM_LENGTH = 55;

interface NamedTool {
  server: string;
  name: string;
}

/**
 * The names under which a model sees `tools`: `<server>__<tool>`, or an alias with a hash where that is too long, has
 * a character that a provider refuses, or clashes. A tool's name does not depend on its place in the list.
 */
export function nameTools(tools: readonly NamedTool[]): string[] {
  const plainNames = tools.map(({ server, name }) => `${server}__${name}`);
  const counts = new Map<string, number>();
  for (const name of plainNames) counts.set(name, (counts.get(name) ?? 0) + 1);

  const taken = new Set(plainNames);
  return tools.map((tool, index) => {
    const plain = plainNames[index]!;
    if (counts.get(plain) === 1 && LEGAL.test(plain)) return plain;
    for (let salt = 0; ; salt++) {
      const alias = `${stemOf(tool)}_${hashOfJson([tool.server, tool.name, salt]).slice(0, 8)}`;
      if (taken.has(alias)) continue;
      taken.add(alias);
      return alias;
    }
  });
}

/** Shortens the server's name first: the tool's own says more to a model. */
function stemOf({ server, name }: NamedTool): string {
  const prefix = server.replace(/^[\d-]/, "_$&").slice(0, Math.max(12, STEM_LENGTH - 2 - name.length));
  return `${prefix}__${name}`.replace(/[^\w-]/g, "_").slice(0, STEM_LENGTH);
}
