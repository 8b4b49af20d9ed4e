import type { Provenance } from "../journal/results.js";

const LONGEST_VALUE = 60;
const MOST_NAMED = 3;
const MOST_CHANGES_PER_ENTRY = 5;

type Change = { path: string[]; before: unknown; after: unknown };

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function changesOf(before: unknown, after: unknown, path: string[] = []): Change[] {
  if (!isContainer(before) || !isContainer(after)) return before === after ? [] : [{ path, before, after }];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => changesOf(before[key], after[key], [...path, key]));
}

/** Long values are shown from just before the place where they part. */
function fromTo(before: unknown, after: unknown): string {
  const [first = "unset", second = "unset"] = [before, after].map((value) => JSON.stringify(value));
  let common = 0;
  while (common < first.length && first[common] === second[common]) common++;
  const start = Math.max(first.length, second.length) > LONGEST_VALUE ? Math.max(0, common - LONGEST_VALUE / 3) : 0;
  const excerpt = (text: string): string =>
    (start > 0 ? "…" : "") +
    text.slice(start, start + LONGEST_VALUE) +
    (text.length > start + LONGEST_VALUE ? "…" : "");
  return `from ${excerpt(first)} to ${excerpt(second)}`;
}

function describeEntry(subject: string, before: unknown, after: unknown): string[] {
  const changes = changesOf(before, after);
  const sentences = changes.slice(0, MOST_CHANGES_PER_ENTRY).map((change) => {
    const what = change.path.length > 0 ? `${subject}: ${change.path.join(".")}` : subject;
    return `${what} changed ${fromTo(change.before, change.after)}.`;
  });
  const rest = changes.length - sentences.length;
  return rest > 0 ? [...sentences, `${subject} has ${rest} more ${rest === 1 ? "change" : "changes"}.`] : sentences;
}

function aboutAll(noun: string, names: string[], what: string): string[] {
  if (names.length <= 1) return names.map((name) => `The ${noun} ${name} ${what}.`);
  const listed =
    names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");
  return [`${names.length} ${noun}s ${what.replace(/^was /, "were ").replace(/^has /, "have ")}: ${listed}.`];
}

/** A name without the benchmark that it starts with. */
function ownName(name: string, { benchmarks }: Provenance): string {
  const owner = Object.keys(benchmarks).find((benchmark) => name.startsWith(`${benchmark}/`));
  return owner === undefined ? name : name.slice(owner.length + 1);
}

type Section = Exclude<keyof Provenance, "alidade">;

/** The names of a section that stand for the same thing in both runs, and those that only one run has. */
function align(
  a: Provenance,
  b: Provenance,
  section: Section,
): { pairs: [string, string][]; removed: string[]; added: string[] } {
  const onlyIn = (one: Provenance, other: Provenance): string[] =>
    Object.keys(one[section]).filter((name) => !Object.hasOwn(other[section], name));
  // An entry of a renamed benchmark is still the same entry.
  const added = new Set(onlyIn(b, a));
  const renamed = new Map([...added].map((name) => [ownName(name, b), name]));
  const pairs: [string, string][] = [];
  const removed: string[] = [];
  for (const name of Object.keys(a[section])) {
    const newName = renamed.get(ownName(name, a));
    if (Object.hasOwn(b[section], name)) pairs.push([name, name]);
    else if (newName !== undefined && added.delete(newName)) pairs.push([name, newName]);
    else removed.push(name);
  }
  return { pairs, removed, added: [...added] };
}

function describeTasks(a: Provenance, b: Provenance, pairs: [string, string][]): string[] {
  const contentOf = (task: Provenance["tasks"][string] | undefined): string => `${task?.input} ${task?.checks}`;
  const known = new Set(Object.values(a.tasks).map(contentOf));
  const different = pairs.filter(([before, after]) => contentOf(a.tasks[before]) !== contentOf(b.tasks[after]));
  const isMoved = (name: string): boolean => known.has(contentOf(b.tasks[name]));
  const changed = (part: "input" | "checks"): string[] =>
    different
      .filter(([before, after]) => !isMoved(after) && a.tasks[before]?.[part] !== b.tasks[after]?.[part])
      .map(([, name]) => name);
  return [
    ...aboutAll("task", changed("input"), "has a different question or set-up"),
    ...aboutAll("task", changed("checks"), "has different checks"),
    ...aboutAll("task", different.map(([, name]) => name).filter(isMoved), "was moved from another line or file"),
  ];
}

/** What a server says of itself is known only once it has started, so a missing value is not a change. */
function describeServer(name: string, before: Provenance["servers"][string] = {}, after: typeof before = {}): string[] {
  const subject = `The server ${name}`;
  return (["launch", "version", "toolsHash", "isolation"] as const).flatMap((key) => {
    if (before[key] === undefined || after[key] === undefined || before[key] === after[key]) return [];
    if (key === "toolsHash") return [`${subject} lists different tools: a name, description or schema changed.`];
    return describeEntry(subject, { [key]: before[key] }, { [key]: after[key] });
  });
}

const NOUNS: Record<Section, string> = {
  llms: "llm",
  agents: "agent",
  benchmarks: "benchmark",
  tasks: "task",
  plugins: "plugin",
  servers: "server",
};

/** What differs between the inputs of two runs, a sentence each. Empty when nothing does. */
export function diffProvenance(a: Provenance, b: Provenance): string[] {
  const sections = (Object.entries(NOUNS) as [Section, string][]).flatMap(([section, noun]) => {
    const { pairs, removed, added } = align(a, b, section);
    const changed =
      section === "tasks"
        ? describeTasks(a, b, pairs)
        : pairs.flatMap(([before, after]) =>
            section === "servers"
              ? describeServer(after, a.servers[before], b.servers[after])
              : describeEntry(`The ${noun} ${after}`, a[section][before], b[section][after]),
          );
    return [...changed, ...aboutAll(noun, removed, "was removed"), ...aboutAll(noun, added, "was added")];
  });
  return [...describeEntry("Alidade's version", a.alidade, b.alidade), ...sections];
}
