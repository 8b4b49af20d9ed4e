import { expandVariables, isSecretName } from "@alidade/dsl/spec";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

describe("expandVariables", () => {
  it("replaces set names once, and lists the others", () => {
    const variables = { A: "$& {{B}}", B: "b", EMPTY: "", "trial.dir": "/t" };
    expect(
      expandVariables("{{A}} {{ trial.dir }} {{EMPTY}} {{ C }} {{constructor}} {{a.b}}", (name) => variables[name]),
    ).toEqual({
      text: "$& {{B}} /t {{EMPTY}} {{ C }} {{constructor}} {{a.b}}",
      unset: ["EMPTY", "C", "constructor"],
    });
  });

  it("changes nothing when nothing is set", () => {
    const text = fc.string({ unit: fc.constantFrom("{{", "}}", "{%", "{#", "A", " ", "\r\n") });
    fc.assert(
      fc.property(text, (written) => expandVariables(written, () => undefined).text === written),
      { seed: 1 },
    );
  });
});

describe("isSecretName", () => {
  const secrets =
    "OPENAI_API_KEY TOKEN GITHUB_TOKENS PGPASSWORD DB_PWD DB_PASS apiKey x-api-key Authorization client_secret KEY_2";
  const others =
    "MAX_TOKENS max_output_tokens KEYBOARD MONKEY TOKENIZER TOKEN_LIMIT PWD SSH_AUTH_SOCK AUTHOR PATH SORT_KEY MIN_PASS";
  it.each(secrets.split(" "))("marks %s", (name) => expect(isSecretName(name)).toBe(true));
  it.each(others.split(" "))("passes over %s", (name) => expect(isSecretName(name)).toBe(false));
});
