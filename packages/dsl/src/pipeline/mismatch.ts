import type { Problem } from "../diagnostic.js";
import { fits, formatType, risksNull, type Types } from "../type-relations.js";
import type { Type } from "../type.js";

/** Whether a sample, not a declaration, is behind the part of `type` that does not fit. */
function isGuess(type: Type, wanted: Types): boolean {
  const lists = [wanted].flat().flatMap((choice) => (choice.kind === "list" ? [choice.item] : []));
  return type.kind === "list" && lists.length ? isGuess(type.item, lists) : type.suggested === true;
}

/** What is wrong with giving `type` to something that needs `wanted`. `lead` names that something and its need. */
export function findMismatch(type: Type, wanted: Types, code: string, lead: string): Problem | undefined {
  if (!fits(type, wanted)) {
    const [severity, source] = isGuess(type, wanted)
      ? (["warning", "the sample suggests"] as const)
      : (["error", "gets"] as const);
    return { severity, code, message: `${lead} ${formatType(wanted)}, but ${source} ${formatType(type)}.` };
  }
  if (!risksNull(type, wanted)) return undefined;
  return { severity: "warning", code: "may-be-null", message: `${lead} ${formatType(wanted)}, but may get null.` };
}
