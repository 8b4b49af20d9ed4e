import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { globSync } from "tinyglobby";
import { expect, it } from "vitest";

import { repositoryPath } from "#test/command.js";

const pages = globSync("**/*.md", { cwd: repositoryPath(), ignore: ["**/node_modules/**", "**/dist/**"] });

const proseOf = (path) => readFileSync(repositoryPath(path), "utf8").replace(/^ *(`{3,})[^]*?^ *\1$/gm, "");

/** As GitHub makes them, which numbers a repeated one. */
function anchorsOf(path) {
  const slugs = Array.from(proseOf(path).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function resolves(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(repositoryPath(target)) && (!anchor || anchorsOf(target).includes(anchor));
}

it("every relative link and anchor in the Markdown files resolves", () => {
  const links = pages.flatMap((page) => {
    const text = proseOf(page).replace(/`.*?`/g, "");
    return Array.from(text.matchAll(/\]\((?!\w+:)([^)\s]+)\)/g), ([, link]) => ({ page, link }));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(({ page, link }) => !resolves(page, link))).toEqual([]);
});

it("no page runs a package of our name through npx, which would fetch a stranger's", () => {
  const offends = (page) => /npx (-\S+ )*@?alidade/.test(readFileSync(repositoryPath(page), "utf8"));
  expect(pages.filter(offends)).toEqual([]);
});
