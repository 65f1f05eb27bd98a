// An example app's page: the owner signs in through a challenge, then sees a link preview.
import assert from "node:assert/strict";
import { given, inBrowser } from "./browser.mjs";

await inBrowser({}, async (page) => {
  const statuses = [];
  page.on("response", (response) => response.url().endsWith("/login") && statuses.push(response.status()));
  await page.goto("/");
  await page.fill("[name=name]", "alice");
  await page.fill("[name=password]", given.password);
  await page.click("#sign-in button");
  await page.getByText("Welcome, alice.").waitFor();
  assert.deepEqual(statuses, [403, 200]);

  await page.fill("[name=url]", given.link);
  await page.click("#preview button");
  await page.getByText("A <b> page").waitFor();
  await page.waitForFunction(() => document.querySelector("img").naturalWidth === 64);
});
