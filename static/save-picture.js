// Turns the SVG of an <img data-png> into a PNG in its place. WeChat saves only such an <img>, by a long press.
(() => {
  const pixelsWide = 1080;
  const mostPixels = 16e6; // of a canvas on an iPhone
  const picture = document.querySelector("[data-png]");
  const saving = document.getElementById("saving");
  const link = saving && saving.querySelector("a");
  if (!(picture instanceof HTMLImageElement) || !saving || !link) return;

  const draw = () => {
    const canvas = document.createElement("canvas");
    const tallness = picture.naturalHeight / picture.naturalWidth;
    canvas.width = Math.min(pixelsWide, Math.sqrt(mostPixels / tallness));
    canvas.height = canvas.width * tallness;
    const context = canvas.getContext("2d");
    if (!context) return;
    context.drawImage(picture, 0, 0, canvas.width, canvas.height);
    picture.src = link.href = canvas.toDataURL("image/png");
    saving.hidden = false;
  };

  // The logos inside an SVG may be decoded a moment after it has loaded.
  const drawSoon = () => setTimeout(draw, 100);
  if (picture.complete && picture.naturalWidth) drawSoon();
  else picture.addEventListener("load", drawSoon, { once: true });
})();
