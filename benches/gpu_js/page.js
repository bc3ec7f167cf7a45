// Times one kernel both ways, from an array to an array, and checks that the two agree.
import start, { Timed } from "./web_test.js";

await start();
await new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src: "/gpu_js/package/dist/gpu-browser.js", onload })));
const gpu = new (GPU.GPU ?? GPU)({ mode: "webgl2" });

// Each gives one float a thread from a flat array, GPU.js's quickest form. With the floats in an element.
const KERNELS = {
  hillshade: [1, function (heights, side) {
    const y = Math.floor(this.thread.x / side);
    const x = this.thread.x - y * side;
    const dx = heights[y * side + Math.min(x + 1, side - 1)] - heights[y * side + Math.max(x - 1, 0)];
    const dy = heights[Math.min(y + 1, side - 1) * side + x] - heights[Math.max(y - 1, 0) * side + x];
    return Math.max((1.6 - 0.6 * dx) / Math.sqrt(dx * dx + dy * dy + 4), 0);
  }],
  mercator: [2, function (places, side) {
    const degrees = places[this.thread.x];
    if (this.thread.x % 2 === 0) return degrees / 360 + 0.5;
    const sine = Math.sin(degrees * 0.017453292);
    return 0.5 - Math.log((1 + sine) / (1 - sine)) / 12.566371;
  }],
  step: [4, function (particles, side) {
    const lane = this.thread.x % 4;
    const first = this.thread.x - lane;
    const x = particles[first];
    const y = particles[first + 1];
    const position = lane % 2 === 0 ? x : y;
    const velocity = particles[first + 2 + (lane % 2)] - position * (0.01 / (x * x + y * y + 0.1));
    return lane < 2 ? position + velocity * 0.01 : velocity;
  }],
  blur: [1, function (values, side) {
    const y = Math.floor(this.thread.x / side);
    const x = this.thread.x - y * side;
    let sum = 0;
    for (let dy = -4; dy <= 4; dy++) {
      for (let dx = -4; dx <= 4; dx++) {
        sum += values[Math.min(Math.max(y + dy, 0), side - 1) * side + Math.min(Math.max(x + dx, 0), side - 1)];
      }
    }
    return sum / 81;
  }],
};

export default async function ({ kernel, side }) {
  const [floats, source] = KERNELS[kernel];
  const input = Float32Array.from({ length: side * side * floats }, () => Math.random() * 80);
  const ours = await Timed.open(input);
  const theirs = gpu.createKernel(source, { output: [input.length], precision: "single", optimizeFloatMemory: true, tactic: "precision" });

  await ours.run(kernel, side);
  const [found, expected] = [ours.output(), theirs(input, side)];
  const wrong = found.findIndex((value, at) => !(Math.abs(value - expected[at]) < 0.01));
  if (wrong >= 0) throw `${kernel} gives ${found[wrong]} and ${expected[wrong]} at ${wrong}`;

  // The page's clock is coarse, so a small launch is timed in runs.
  const [runs, times] = [side < 100 ? 20 : 1, [[], []]];
  for (let turn = 0; turn < (side < 2048 ? 7 : 3); turn++) {
    for (const [at, run] of [() => ours.run(kernel, side), () => theirs(input, side)].entries()) {
      const begin = performance.now();
      for (let i = 0; i < runs; i++) await run();
      times[at].push((performance.now() - begin) / runs);
    }
  }
  ours.free();
  theirs.destroy();
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
}
