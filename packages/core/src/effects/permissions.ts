import { compilePattern, textOfValue, type Value } from "@alidade/dsl";
import type { Permission } from "@alidade/dsl/spec";

type Matcher = (text: string) => boolean;

function matcherOf(pattern: string): Matcher {
  if (!/[*+?]/.test(pattern)) return (text) => text === pattern;
  // A leading `*` is no regular expression, and can only mean "anything".
  const compiled = compilePattern(`^(?:${pattern.replace(/^\*/, ".*")})`);
  return (text) => compiled.test(text);
}

const compiledRules = new WeakMap<Permission, (tool: string, args: Record<string, unknown>) => boolean>();

/** Throws when one of the rule's patterns is malformed. */
export function compileRule(rule: Permission): (tool: string, args: Record<string, unknown>) => boolean {
  const known = compiledRules.get(rule);
  if (known) return known;
  const matchesTool = matcherOf(rule.tool);
  const conditions = Object.entries(rule.arguments).map(([name, pattern]) => ({ name, matches: matcherOf(pattern) }));
  const applies = (tool: string, args: Record<string, unknown>): boolean =>
    matchesTool(tool) &&
    conditions.every(({ name, matches }) => {
      const value = args[name] as Value;
      return Object.hasOwn(args, name) && matches(textOfValue(value));
    });
  compiledRules.set(rule, applies);
  return applies;
}

/** Whether a rule's `tool` fits none of these, so that it can never apply. */
export function fitsNoTool(rule: Permission, tools: readonly { name: string }[]): boolean {
  const matches = matcherOf(rule.tool);
  return !tools.some(({ name }) => matches(name));
}

/** The strictest action among the rules that match. */
export function actionFor(
  rules: readonly Permission[],
  tool: string,
  args: Record<string, unknown>,
): Permission["action"] {
  const actions = rules.filter((rule) => compileRule(rule)(tool, args)).map(({ action }) => action);
  return actions.includes("reject") ? "reject" : actions.includes("human_review") ? "human_review" : "allow";
}
