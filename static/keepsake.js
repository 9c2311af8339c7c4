// Turns the keepsake's SVG into a PNG in its place. WeChat saves only such an <img>, by a long press.
(() => {
  const pixelsWide = 1080;
  const picture = document.getElementById("keepsake");
  const saving = document.getElementById("saving");
  const link = saving && saving.querySelector("a");
  if (!(picture instanceof HTMLImageElement) || !saving || !link) return;

  const draw = () => {
    const canvas = document.createElement("canvas");
    canvas.width = pixelsWide;
    canvas.height = (pixelsWide * picture.naturalHeight) / picture.naturalWidth;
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
