// The script that other sites paste. It puts a frame after its own tag, and keeps that as tall as its content.
//
// The frame stays out of sight until it reports a height. So a page shows no gap or error if its origin is not listed,
// its film is unknown or RecEx is down. Tags that have been pasted name this file, so its address must never change.

(() => {
  const tag = document.currentScript;
  const { embed = "", film = "" } = tag.dataset;
  const address = new URL(`/embed/${encodeURIComponent(embed)}?${new URLSearchParams({ film })}`, tag.src);

  const frame = document.createElement("iframe");
  frame.src = address;
  frame.title = "More like this";
  Object.assign(frame.style, { display: "block", width: "100%", height: "0", border: "0", visibility: "hidden" });

  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== address.origin || !Number.isFinite(data?.height)) return;
    frame.title = data.title;
    Object.assign(frame.style, { height: `${data.height}px`, visibility: "visible" });
  });
  tag.after(frame);
})();
