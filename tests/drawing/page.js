// Calls one export of `tests/frames`, and gives its failure or null.

let loaded;

export default async function ({ call, parameters }) {
  const frames = await (loaded ??= import("/frames/frames.js").then(async (it) => (await it.default(), it)));
  const panic = new Promise((resolve) => (globalThis.panicked = resolve));
  return { failure: (await Promise.race([frames[call](...parameters), panic])) ?? null };
}
