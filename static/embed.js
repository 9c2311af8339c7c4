// Fits the height of each <iframe data-daka> to the board in it. Including it twice does no harm.
(() => {
  /** @returns {HTMLIFrameElement[]} */
  const embeds = () => Array.from(document.querySelectorAll("iframe[data-daka][src]"));

  /** @param {HTMLIFrameElement} frame */
  const originOf = (frame) => new URL(frame.src).origin;

  addEventListener("message", (event) => {
    const height = event.data && event.data.dakaHeight;
    if (typeof height !== "number" || !(height > 0 && height < 1e5)) return;
    for (const frame of embeds()) {
      if (event.source === frame.contentWindow && event.origin === originOf(frame)) {
        frame.style.height = height + "px";
      }
    }
  });

  // Ask again the frames that reported their height before this script loaded. The message holds no secret.
  for (const frame of embeds()) {
    if (frame.contentWindow) frame.contentWindow.postMessage("daka:measure", "*");
  }
})();
