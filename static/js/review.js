// A reviewer must not believe that a tick was saved when the request failed. The next one sends the whole form again.

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    document.getElementById("tally").textContent = "Not saved: the site did not answer. Press Done to try again.";
  });
}
