// A reviewer must not believe that a tick was saved when the request failed. The next one sends the whole form again.

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    document.getElementById("tally").textContent = "Not saved: the site did not answer. Press Done to try again.";
  });
}

// Only the rows changed on this page are saved, so that a page left open cannot undo what was done on another device.
const form = document.querySelector(".ballot").closest("form");

function touch(value) {
  if (form.querySelector(`[name=touched][value="${value}"]`)) return;
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "touched", value }));
}

touch("none");
form.addEventListener("change", (event) => touch(event.target.value), { capture: true });
