// Solves the login guard's ALTCHA challenge while the person types, and holds the form until it is done.
const field = document.querySelector("[data-challenge]");
const status = document.getElementById("challenge-status");
const challenge = JSON.parse(field.dataset.challenge);

/** Splits the search between workers, each taking every nth counter. */
async function solve() {
  const count = Math.min(navigator.hardwareConcurrency || 2, 8);
  const workers = Array.from({ length: count }, () => new Worker(field.dataset.worker));
  const search = (worker, counterStart) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data?.derivedKey ? resolve(data) : reject(data?.error));
      worker.onerror = reject;
      worker.postMessage({ type: "work", challenge, counterStart, counterStep: count });
    });
  try {
    return await Promise.any(workers.map(search));
  } finally {
    workers.forEach((worker) => worker.terminate());
  }
}

const unavailable = status.textContent;
status.textContent = status.dataset.working;
const solved = solve().then(
  (solution) => {
    field.value = btoa(JSON.stringify({ challenge, solution }));
    status.textContent = status.dataset.solved;
  },
  () => (status.textContent = unavailable),
);

field.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  field.form.inert = true;
  await solved;
  field.form.submit();
});
