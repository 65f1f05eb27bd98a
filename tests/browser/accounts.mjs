// From the set-up link through a spread attack. The test stands in for the proxy, so it chooses each address.
import assert from "node:assert/strict";
import { pbkdf2Sync } from "node:crypto";
import { PHONE, given, inBrowser, inspect, signIn } from "./browser.mjs";

const from = (address) => ({ extraHTTPHeaders: { "x-forwarded-for": address } });
const submit = (page) => Promise.all([page.waitForNavigation(), page.click("main button.primary:visible")]);
const assertSignedIn = async (page) => assert.equal(await page.locator("[action='/logout']").count(), 1);

let bots = 0;
async function guess(address = `198.18.${++bots}.1`, altcha = "") {
  const body = new URLSearchParams({ name: given.name, password: "a guess", altcha });
  const reply = await fetch(`${given.url}/login`, { method: "POST", headers: { "x-forwarded-for": address }, body });
  const challenge = (await reply.text()).match(/data-challenge="([^"]*)"/)?.[1].replaceAll("&#34;", '"');
  return { address, status: reply.status, challenge: challenge && JSON.parse(challenge) };
}

function solve(challenge) {
  const { nonce, salt, cost, keyPrefix } = challenge.parameters;
  for (let counter = 0; ; counter++) {
    const password = Buffer.from(nonce + counter.toString(16).padStart(8, "0"), "hex");
    const derivedKey = pbkdf2Sync(password, Buffer.from(salt, "hex"), cost, 32, "sha256").toString("hex");
    if (derivedKey.startsWith(keyPrefix)) return btoa(JSON.stringify({ challenge, solution: { counter, derivedKey } }));
  }
}

let codes;
await inBrowser(from("203.0.113.1"), async (page) => {
  await page.goto(given.setup);
  await inspect(page, "setup");
  for (const download of await page.locator("[name=model]").all()) await download.uncheck();
  await page.fill("[name=name]", given.name);
  await page.fill("[name=password]", given.password);
  await submit(page);
  await inspect(page, "recovery-codes");
  codes = (await page.textContent("pre")).split("\n");
});

for (let count = 0; count < 20; count++) await guess();

await inBrowser(from("203.0.113.2"), async (page) => {
  await signIn(page);
  await inspect(page, "challenge");
  await page.fill("[name=password]", given.password);
  await submit(page);
  await assertSignedIn(page);
  for (const path of ["account", "account/totp", "admin/guard"]) {
    await page.goto(`/${path}`);
    await inspect(page, path.replace("/", "-"));
  }
  await page.goto("/admin/people");
  await submit(page);
  const invitation = await page.textContent("code.secret");
  await inspect(page, "admin-people");
  await page.goto(invitation);
  await page.fill("[name=name]", "bob");
  await page.fill("[name=password]", given.password);
  await submit(page);
});

for (let reply = await guess(); reply.challenge; reply = await guess()) {
  assert.equal((await guess(reply.address, solve(reply.challenge))).status, 401);
}

await inBrowser({ ...from("203.0.113.3"), ...PHONE, locale: "ja", colorScheme: "dark" }, async (page) => {
  await signIn(page);
  assert.match(await page.textContent("[role=alert]"), /新しい端末からはパスワードを試せません/);
  await inspect(page, "owner-proof-phone");
  await page.click("[href='/recover']");
  await page.fill("[name=code]", codes[0]);
  await submit(page);
  await inspect(page, "reset-phone");
  await signIn(page);
  await assertSignedIn(page);
  for (const path of ["account", "admin/guard", "admin/people"]) {
    await page.goto(`/${path}`);
    await inspect(page, `${path.replace("/", "-")}-phone`);
  }
  await page.click("button.danger[popovertarget]");
  await submit(page);
  assert.equal(await page.locator(".people > li").count(), 1);
});
