// Keeps the model's panel current while it is downloading or embedding.
while (document.querySelector("#model [data-busy]")) {
  await new Promise((resume) => setTimeout(resume, 1000));
  const html = await fetch(location.href).then((reply) => reply.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#model");
  if (fresh) document.querySelector("#model").replaceWith(fresh);
}
