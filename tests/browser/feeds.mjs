// Adding, importing, filing and leaving feeds.
import assert from "node:assert/strict";
import { PHONE, given, inBrowser, inspect, signIn } from "./browser.mjs";

for (const [name, options] of [
  ["alice", { locale: "en" }],
  ["bob", { ...PHONE, locale: "ja", colorScheme: "dark" }],
]) {
  await inBrowser(options, async (page) => {
    const press = (selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);
    const look = (step) => inspect(page, `feeds-${step}-${options.locale}`);
    const address = "input[inputmode=url]";
    await signIn(page, name);
    await page.goto("/feeds");
    await look("empty");

    await page.fill(address, `${given.site}missing`);
    await press("form[action='/feeds'] .primary");
    assert.match(await page.textContent("[role=alert]"), /404/);
    assert.equal(await page.inputValue(address), `${given.site}missing`);

    await page.fill(address, given.site);
    await press("form[action='/feeds'] .primary");
    await look("found");
    await press("[name=choice]");
    assert.match(page.url(), /latest\?feed=/);

    await page.goto("/feeds");
    await page.setInputFiles("[type=file]", { name: "feeds.opml", mimeType: "text/xml", buffer: Buffer.from(given.opml) });
    await press("form[action='/feeds/import'] button");
    await page.waitForSelector("#yours .danger");
    await page.waitForSelector("progress", { state: "detached" });
    assert.match(await page.textContent("[role=status]"), /2.+0.+0/);
    assert.equal(await page.locator("#yours li").count(), 4);

    await press("#yours li:first-child .button");
    await look("one");
    await page.fill("[name=title]", "<b>Mine</b>");
    await page.fill("[name=folder]", "Rust");
    await press("main .primary");
    assert.match(await page.textContent("#yours li"), /<b>Mine<\/b>\s*Rust/);
    await look("list");

    await press("#yours li:first-child .button");
    await page.click("main summary");
    await press("button.danger");
    assert.equal(await page.locator("#yours li").count(), 3);

    await page.goto("/feeds/apps");
    await press("main .primary");
    await look("apps");
    assert.ok((await page.request.get(await page.inputValue("[readonly]"))).ok());
  });
}
