// Choosing interests, muting, and asking for the model from a hub that does not have it.
import assert from "node:assert/strict";
import { PHONE, inBrowser, inspect, signIn } from "./browser.mjs";

async function press(page, name) {
  await Promise.all([page.waitForNavigation(), page.getByRole("button", { name, exact: true }).click()]);
}

async function forYou(page) {
  await page.goto("/");
  const titles = await page.locator(".card h2").allTextContents();
  await page.goto("/interests");
  return titles.sort();
}

await inBrowser({ locale: "en" }, async (page) => {
  await signIn(page);
  await page.goto("/interests");
  await page.getByLabel("Add interests").fill("sourdough、 <b>knitting</b>,");
  await page.getByLabel("Databases", { exact: true }).check();
  await inspect(page, "interests-first");
  await press(page, "Add the ticked ones");
  assert.deepEqual(await page.locator(".chosen span").allTextContents(), ["sourdough", "<b>knitting</b>", "Databases"]);
  assert.deepEqual(await forYou(page), ["A week of sourdough", "Tuning PostgreSQL for a busy shop"]);

  await press(page, "Remove <b>knitting</b>");
  await page.getByLabel("Word or site").fill("ＳＨＯＰ");
  await press(page, "Mute");
  await page.getByLabel("Relaxed").check();
  await press(page, "Save");
  assert.ok(await page.getByLabel("Relaxed").isChecked());
  await inspect(page, "interests");
  assert.deepEqual(await forYou(page), ["A week of sourdough"]);
  await press(page, "Unmute shop");
  await press(page, "Undo");
  assert.equal((await forYou(page)).length, 2);

  await page.goto("/admin/model");
  await press(page, "Download (480 MB)");
  await page.getByRole("alert").filter({ hasText: "404" }).waitFor();
  await inspect(page, "model");
});

await inBrowser({ ...PHONE, locale: "ja", colorScheme: "dark" }, async (page) => {
  await signIn(page);
  await page.goto("/interests");
  await page.getByText("よくある話題から選ぶ").click();
  await page.getByLabel("セキュリティ", { exact: true }).check();
  await inspect(page, "interests-phone");
  await press(page, "選んだ話題を追加");
  assert.equal(await page.locator(".chosen span").last().textContent(), "セキュリティ");
});
