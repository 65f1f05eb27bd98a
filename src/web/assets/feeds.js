// Moves the progress bar while newly followed feeds are fetched for the first time.
const bar = document.getElementById("first-fetches");
let edited = false;
addEventListener("input", () => (edited = true));

while (bar.value < bar.max) {
  await new Promise((resume) => setTimeout(resume, 700));
  const answer = await fetch("/api/v1/opml/progress").catch(() => null);
  if (answer?.status === 401) break;
  if (answer?.ok) bar.value = bar.max - (await answer.json()).waiting;
}
// Drawing the page again shows titles and errors, but would lose what was typed and the report of an import.
if (!edited && location.pathname === "/feeds") location.replace("/feeds");
