// Inside an embed's frame: tells embed.js, on the page around it, how tall the list is.

const nothing = document.querySelector("#nothing");
// The staff's preview is on this site, and only there is `frameElement` known. It shows why there is no list.
const isPreview = window.frameElement !== null;

function reportHeight() {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  // Only the listed origins can frame this page, and the message holds nothing that they do not see.
  parent.postMessage({ height, title: document.title }, "*");
}

if (nothing && !isPreview) {
  console.info(`RecEx: ${nothing.textContent}`);
} else {
  // A browser may not run observers in a frame that is out of sight, so the first report does not wait for one.
  addEventListener("load", reportHeight);
  new ResizeObserver(reportHeight).observe(document.documentElement);
}
