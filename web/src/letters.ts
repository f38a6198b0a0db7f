// Paints the letters that the built-in fonts lack, in the browser's own. The maps trace them.

/** Darker than this is ink. An emoji keeps its colours, and so shows by its dark parts. */
const LIGHTEST_INK = 140;

/** A byte for each pixel, laid out as `TextOutline::add_painted` asks. Nothing if the browser will not show them. */
export function paintLetters(text: string, isBold: boolean, size: number): Uint8Array | undefined {
  const canvas = new OffscreenCanvas(size, 2 * size);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return undefined;
  const font = `${isBold ? "bold " : ""}${size}px sans-serif`;
  pen.font = font;
  // A change of size resets the pen.
  canvas.width = Math.ceil(pen.measureText(text).width) + size;
  pen.font = font;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  pen.fillText(text, size / 2, 1.5 * size);

  const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
  const ink = new Uint8Array(data.length / 4).map((_, index) => Number((data[4 * index + 1] ?? 0) < LIGHTEST_INK));
  // A browser that guards against fingerprinting gives noise, even in the margin.
  return ink.subarray(0, canvas.width).includes(1) ? undefined : ink;
}
