const say = (text) => (document.querySelector("[role=status]").textContent = text);
const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** ALTCHA's proof of work: the counter whose derived key starts with the given prefix. */
async function solve(challenge) {
  const { nonce, salt, cost, keyLength, keyPrefix } = challenge.parameters;
  const derivation = { name: "PBKDF2", hash: "SHA-256", salt: fromHex(salt), iterations: cost };
  for (let counter = 0; ; counter++) {
    const password = fromHex(nonce + counter.toString(16).padStart(8, "0"));
    const key = await crypto.subtle.importKey("raw", password, "PBKDF2", false, ["deriveBits"]);
    const derivedKey = toHex(new Uint8Array(await crypto.subtle.deriveBits(derivation, key, keyLength * 8)));
    if (derivedKey.startsWith(keyPrefix)) {
      return btoa(JSON.stringify({ challenge, solution: { counter, derivedKey } }));
    }
  }
}

async function post(path, fields) {
  const response = await fetch(path, { method: "POST", body: new URLSearchParams(fields) });
  return response.json();
}

function onSubmit(id, handle) {
  const form = document.getElementById(id);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(form)));
  });
}

onSubmit("sign-in", async (fields) => {
  let reply = await post("/login", fields);
  if (reply.step_up?.kind === "challenge") {
    say("One moment…");
    reply = await post("/login", { ...fields, proof: await solve(reply.step_up.challenge) });
  }
  say(reply.message);
});

onSubmit("recover", async (fields) => say((await post("/recover", fields)).message));

onSubmit("preview", async (fields) => {
  const { message, title, picture } = await post("/preview", fields);
  say(message ?? "");
  const figure = document.querySelector("figure");
  figure.hidden = Boolean(message);
  // A stranger wrote the title, so it goes in as text.
  figure.querySelector("figcaption").textContent = title;
  Object.assign(figure.querySelector("img"), { hidden: !picture, src: picture ?? "data:," });
});
