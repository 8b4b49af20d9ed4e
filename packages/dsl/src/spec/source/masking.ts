import { embeddedSecrets, isSecretName } from "../secrets.js";

const SHORTEST_SECRET = 8;
const SETTING = /(?<![\w-])([\w-]{1,64})["']? *: *["']?(?:Bearer |Basic )?([^\s"',{}[\]]+)|\bsk-[\w-]{16,}/g;

/**
 * Hides the credentials in a file that code frames will show, and moves no character. It also goes by their looks,
 * since the mistake to be shown may have kept the compiler from reading them.
 */
export function maskSecrets(text: string, known: Iterable<string>): string {
  const secrets = new Set([...known, ...embeddedSecrets(text).map(([, secret]) => secret.replace(/["'].*/, ""))]);
  for (const [whole, name, value = whole] of text.matchAll(SETTING)) {
    if (name === undefined || isSecretName(name)) secrets.add(value);
  }
  const hidden = [...secrets].filter((secret) => secret.length >= SHORTEST_SECRET && !secret.includes("{{"));
  return hidden.reduce((masked, secret) => masked.replaceAll(secret, secret.replace(/./g, "*")), text);
}
