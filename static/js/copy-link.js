// The clipboard exists only on HTTPS and loopback. Elsewhere one click selects the whole link.
const copy = document.getElementById("copy");
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("link").textContent);
  copy.textContent = "Copied";
});
