// Turns the SVG of an <img data-png> into a PNG in its place. WeChat saves only such an <img>, by a long press.
// If the drawing fails, the SVG stays, and the page suggests a screenshot.
(() => {
  const pixelsWide = 1080;
  const mostPixelsTall = 8192; // iOS refuses a very tall canvas, and one of more than 4096 × 4096 pixels
  const mostTries = 5;
  const picture = document.querySelector("[data-png]");
  const saving = document.getElementById("saving");
  const unsaved = document.getElementById("unsaved");
  const link = saving && saving.querySelector("a");
  if (!(picture instanceof HTMLImageElement) || !saving || !unsaved || !link) return;

  /** @type {number[][]} The left, top, width and height of each logo, as fractions of the picture's width. */
  const logos = JSON.parse(picture.dataset.logos || "[]");

  // WebKit gives a shown SVG's size on the page as its natural size, so a hidden copy is drawn.
  const source = new Image();

  /** @param {CanvasRenderingContext2D} context */
  const isComplete = (context) => {
    const { width, height } = context.canvas;
    const reachesTheEnd = context.getImageData(width / 2, height - 2, 1, 1).data[3] > 0;
    return reachesTheEnd && logos.every((box) => {
      const [left, top, wide, tall] = box.map((fraction) => Math.round(fraction * width));
      const pixels = new Uint32Array(context.getImageData(left, top, wide, tall).data.buffer);
      const paper = new Uint32Array(context.getImageData(left, top - 2, 1, 1).data.buffer)[0];
      return pixels.some((pixel) => pixel !== paper);
    });
  };

  // draw returns the address of the PNG, or "" if it failed.
  const draw = () => {
    const canvas = document.createElement("canvas");
    try {
      const tallness = source.naturalHeight / source.naturalWidth;
      canvas.width = Math.min(pixelsWide, mostPixelsTall / tallness);
      canvas.height = Math.round(canvas.width * tallness);
      const context = canvas.getContext("2d");
      if (!context) return "";
      context.drawImage(source, 0, 0, canvas.width, canvas.height);
      return isComplete(context) ? canvas.toDataURL("image/png") : "";
    } catch (error) {
      return "";
    } finally {
      canvas.width = canvas.height = 0; // iOS also limits the memory of all canvases together
    }
  };

  // iOS may leave an SVG's logos out of the first drawings.
  const convert = (tries = 1) => {
    const png = draw();
    if (png.startsWith("data:image/png")) {
      picture.src = link.href = png;
      saving.hidden = false;
    } else if (tries < mostTries) {
      setTimeout(() => convert(tries + 1), 100 * tries);
    } else {
      unsaved.hidden = false;
    }
  };

  source.onload = source.onerror = () => convert();
  source.src = picture.src;
})();
