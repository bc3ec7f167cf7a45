// Calls one export of `tests/frames`, and gives its failure or null.

// What that crate imports.
Object.assign(globalThis, {
  blank: (width = 1, height = 1) => Object.assign(document.createElement("canvas"), { width, height }),

  painted(width, height, rgba) {
    const canvas = blank(width, height);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba), width), 0, 0);
    return canvas;
  },

  async converted(canvas, kind) {
    if (kind == "bitmap") return createImageBitmap(canvas);
    const image = Object.assign(new Image(), { src: canvas.toDataURL() });
    await image.decode();
    return image;
  },

  shown(canvas) {
    const { width, height } = canvas;
    const page = blank(width, height).getContext("2d");
    page.fillStyle = "blue";
    page.fillRect(0, 0, width, height);
    page.drawImage(canvas, 0, 0);
    return new Uint8Array(page.getImageData(0, 0, width, height).data);
  },
});

export default async function ({ call, parameters }) {
  const frames = await import("/frames/frames.js");
  await frames.default();
  const panic = new Promise((resolve) => (globalThis.panicked = resolve));
  return { failure: (await Promise.race([frames[call](...parameters), panic])) ?? null };
}
