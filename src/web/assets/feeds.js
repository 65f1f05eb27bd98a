// Moves the progress bar while newly followed feeds are fetched for the first time.
const bar = document.getElementById("first-fetches");

while (bar.value < bar.max) {
  await new Promise((resume) => setTimeout(resume, 700));
  const answer = await fetch("/api/v1/opml/progress").catch(() => null);
  if (answer?.status === 401) break;
  if (answer?.ok) bar.value = bar.max - (await answer.json()).waiting;
}

// Only the list is drawn again, for its titles and errors: what was typed and the import's report stay.
const html = await (await fetch(`/feeds${location.search}`)).text();
const list = new DOMParser().parseFromString(html, "text/html").getElementById("yours");
if (list) document.getElementById("yours").replaceWith(list);
bar.closest(".panel").remove();
