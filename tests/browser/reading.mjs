// A day's reading in the demo.
import assert from "node:assert/strict";
import { PHONE, inBrowser, inspect, signIn } from "./browser.mjs";

const loadedPictures = (page) =>
  page.$$eval(".card img", async (images) => {
    images.forEach((image) => (image.loading = "eager"));
    await Promise.all(images.map((image) => image.decode()));
    return images.filter((image) => image.naturalWidth > 0).length;
  });
const going = (page, action) => Promise.all([page.waitForNavigation(), action()]);
const unread = (page, count) => page.locator(`#menu a[href="/latest"] small:text-is("${count}")`).waitFor();
const places = (page) => page.$$eval(".card h2", (all) => all.map((title) => title.getBoundingClientRect().top));

await inBrowser({ locale: "en" }, async (page) => {
  await signIn(page);
  assert.ok((await loadedPictures(page)) >= 4);
  assert.equal(await page.locator(".why").count(), await page.locator(".card").count());
  await inspect(page, "for-you");

  // Nothing moves when the pictures arrive.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/thumbnails/*", (route) => released.then(() => route.continue()));
  await page.goto("/latest", { waitUntil: "domcontentloaded" });
  const before = await places(page);
  release();
  assert.equal(await loadedPictures(page), 14);
  assert.deepEqual(await places(page), before);
  await inspect(page, "latest");

  // Keys and buttons, with no page load.
  await page.evaluate(() => (globalThis.stillHere = true));
  const second = page.locator(".card").nth(1);
  for (const key of "jjjkms") await page.keyboard.press(key);
  await second.locator("[name=read][aria-pressed=true]").waitFor();
  await second.locator("[name=starred][aria-pressed=true]").waitFor();
  await unread(page, 15);
  for (const pressed of [true, false]) {
    await second.locator("[data-thumb=up]").click();
    await second.locator(`[data-thumb=up][aria-pressed=${pressed}]`).waitFor();
  }
  await page.keyboard.press("?");
  await page.locator("#keys[open]").waitFor();
  await inspect(page, "keys");
  await page.keyboard.press("Escape");
  assert.ok(await page.evaluate(() => globalThis.stillHere));

  // The original is on another origin, so its link is pressed but not followed.
  await page.$eval(".card .original", (link) => link.addEventListener("click", (event) => event.preventDefault()));
  for (const key of "kv") await page.keyboard.press(key);
  await unread(page, 14);
  await going(page, () => page.keyboard.press("o"));
  assert.match(await page.textContent(".prose"), /Try shortening the borrow/);
  await inspect(page, "article");

  await page.keyboard.press("/");
  await page.keyboard.type("ssrf");
  await going(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(await page.locator("mark").allTextContents(), ["ＳＳＲＦ", "ssrf"]);
  await inspect(page, "search");

  await page.goto("/latest");
  await going(page, () => page.getByRole("button", { name: "Mark all read" }).click());
  assert.equal(await page.locator(".card").count(), 0);
  await inspect(page, "swept");
  await going(page, () => page.getByRole("button", { name: "Undo" }).click());
  await unread(page, 14);

  const session = await page.context().newCDPSession(page);
  assert.deepEqual((await session.send("Page.getAppManifest")).errors, []);
  const { icons } = await (await page.request.get("/manifest.webmanifest")).json();
  for (const { src } of icons) assert.equal((await page.request.get(src)).headers()["content-type"], "image/png");
});

await inBrowser({ locale: "ja", colorScheme: "dark", ...PHONE }, async (page) => {
  await signIn(page);
  assert.equal(await page.textContent("h1"), "おすすめ");
  await inspect(page, "phone-for-you");
  await page.getByRole("button", { name: "メニュー" }).tap();
  await inspect(page, "phone-menu");
  await going(page, () => page.getByRole("link", { name: "新着" }).tap());
  await going(page, () => page.getByRole("button", { name: "コンパクトな一覧" }).tap());
  await loadedPictures(page);
  await inspect(page, "phone-list");
  await going(page, () => page.getByRole("link", { name: "全文検索" }).tap());
  await inspect(page, "phone-article");
  for (const path of ["starred", "sources", "settings", "feeds", "interests", "account", "admin/thumbnails", "nowhere"]) {
    await page.goto(`/${path}`);
    await inspect(page, `phone-${path.replace("/", "-")}`);
  }
});

await inBrowser({ locale: "en", javaScriptEnabled: false }, async (page) => {
  await signIn(page);
  await page.goto("/latest");
  await going(page, () => page.locator("[name=starred]").first().click());
  await page.goto("/starred");
  assert.equal(await page.locator(".card").count(), 2);
});
