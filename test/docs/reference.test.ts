import { readdirSync, readFileSync } from "node:fs";

import { expect, it } from "vitest";

import { repositoryPath } from "#test/command.js";

import { referencePages } from "../../scripts/reference/pages.js";

it("docs/reference is what `npm run reference` writes", async () => {
  const folder = repositoryPath("docs/reference");
  const onDisk = readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]);
  expect(Object.fromEntries(onDisk)).toEqual(Object.fromEntries(await referencePages()));
});
