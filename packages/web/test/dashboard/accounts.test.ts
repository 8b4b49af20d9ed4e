import { expect, test } from "vitest";

import { button, card, eventually, link, openDashboard, openPage, submit, textOf } from "./browser.js";

async function signIn(page, token) {
  await page.getByLabel("Token or link").fill(token);
  await button(page, "Sign in").click();
}

test("an admin lets a viewer in, makes them a member under the policy, and revokes their token", async () => {
  const { page, origin, stop } = await openDashboard();
  expect(await page.evaluate(() => location.href)).toBe(`${origin}/`);
  await link(page, "Specs").click();
  await submit(page, "New project", "Create", { Name: "sums" });

  await page.getByRole("link", { name: "Settings of" }).click();
  await submit(page, "Add user", "Add", { Name: "Not a name" });
  await textOf(page.getByRole("alert")).toContain("lower-case");
  await page.keyboard.press("Escape");
  await submit(page, "Add user", "Add", { Name: "reader" });
  await card(page, "Users").getByText("reader").waitFor();
  await submit(page, "New token", "Create", { Label: "laptop", User: { option: "reader" } });
  const secret = await card(page, "Tokens").getByText(/^ald_/).innerText();
  await page.goto(`${origin}/projects/sums/settings`);
  await submit(page, "Give access", "Give", { User: "reader", Role: { option: "member" } });

  const reader = await openPage(`${origin}/projects/sums`);
  await signIn(reader, "ald_wrong");
  await textOf(reader.getByRole("alert")).toContain("token");
  await signIn(reader, secret);
  await textOf(reader.getByRole("list", { name: "Problems" })).toMatch(/calculator is not allowed/);
  for (const name of ["Run", "Saved", "New file"]) expect(await button(reader, name).count()).toBe(0);

  await page.goto(`${origin}/settings`);
  await page.getByLabel("Role of reader").selectOption({ label: "member" });
  await textOf(card(page, "Users")).toContain("Also create projects");
  await reader.reload();
  await eventually(() => button(reader, "New file").count()).toBe(1);

  await submit(page, "Revoke laptop", "Revoke");
  await reader.reload();
  await textOf(reader.getByRole("main")).toContain("Your token has expired or was revoked.");

  await stop();
  await link(page, "Runs").click();
  await textOf(page.getByRole("alert")).toContain("Is alidade serve still running?");
  await page.getByRole("link", { name: "Settings of" }).click();
  await button(page, "Sign out").click();
  await page.getByLabel("Token or link").waitFor();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("ald_");
});
