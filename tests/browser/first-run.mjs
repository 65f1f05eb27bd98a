// From the set-up link to a ranked page: in English on a desk, in Japanese on a phone.
import assert from "node:assert/strict";
import { PHONE, given, inBrowser, inspect } from "./browser.mjs";

const { language } = given;

await inBrowser({ locale: language, ...(language === "ja" ? PHONE : {}) }, async (page) => {
  const enter = async (field, text) => {
    await page.locator(`main [name=${field}]:visible`).first().fill(text);
    await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  };
  await page.goto(given.setup);
  assert.equal(await page.getAttribute("html", "lang"), language);
  assert.ok(await page.isChecked("[name=model]"));
  await page.uncheck("[name=model]");
  await page.fill("[name=name]", given.name);
  await enter("password", given.password);

  await page.goto("/");
  await inspect(page, `first-empty-${language}`);
  await page.click(".empty a");
  await inspect(page, `first-feeds-${language}`);
  await enter("url", ` ${given.site} `);

  await page.goto("/");
  assert.equal(await page.locator(".card").count(), 6);
  await inspect(page, `first-cards-${language}`);
  await page.click(".invitation a");
  await enter("phrases", "Rust");

  await page.goto("/");
  assert.deepEqual(await page.locator(".why b").allTextContents(), ["Rust", "Rust"]);
  await inspect(page, `first-for-you-${language}`);
});
