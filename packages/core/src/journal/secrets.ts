import { isSecretName } from "@alidade/dsl/spec";

import type { Variables } from "../environment.js";
import type { Redactor } from "./redactor.js";

/** A value this long does not turn up by chance, so it is redacted even when the run makes no use of it. */
const UNMISTAKABLE_LENGTH = 12;
const URL_PASSWORD = /[a-z][a-z0-9+.-]{0,20}:\/\/[^\s:/@]*:([^\s/]+)@/i;

/** Teaches `redactor` the secrets among `variables`. `isUsed` tells which ones the run expands or needs. */
export function learnSecrets(redactor: Redactor, variables: Variables, isUsed: (name: string) => boolean): void {
  // In name order, so that one value under two names always gets the same placeholder.
  for (const name of Object.keys(variables).sort()) {
    const value = variables[name];
    if (!value) continue;
    const learn = (label: string, secret: string): void => {
      if (isUsed(name) || secret.length >= UNMISTAKABLE_LENGTH) redactor.add(label, secret);
    };
    if (isSecretName(name)) {
      learn(name, value.trim());
      const token = /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1];
      if (token) learn(`${name}.token`, token);
    }
    const password = URL_PASSWORD.exec(value)?.[1];
    if (password) {
      learn(`${name}.password`, password);
      learn(
        `${name}.password`,
        new URLSearchParams(`p=${password.replace(/[+&]/g, encodeURIComponent)}`).get("p") ?? "",
      );
    }
  }
}
