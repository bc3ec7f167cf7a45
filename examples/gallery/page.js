// Lays the gallery out, and runs its frames. `?frames=60` stops the particles after so many. It
// also has the map and the particles leave their last pictures in `pixels`, for a test to compare.
import init, { Gallery, MapView, exhibits } from "./gallery.js";

const frames = Number(new URLSearchParams(location.search).get("frames") ?? Infinity);
const find = (selector) => document.querySelector(selector);
globalThis.showProblem = (text) => find("#problems").append(`${text}\n`);
globalThis.pixels = {};

function layOut(exhibit) {
  const section = find("template").content.firstElementChild.cloneNode(true);
  section.id = section.querySelector("h2").textContent = exhibit.name;
  section.querySelector("p").textContent = exhibit.about;
  section.querySelectorAll("pre").forEach((pre) => (pre.textContent = exhibit[pre.dataset.text]));
  document.body.append(section);
}

function unlessLost(error) {
  if (!/SD020[04]/.test(error.message)) throw error;
}

// Calls `start` for each life of a view's device, and then what that returns once a frame.
async function animate(view, start) {
  let loses = false;
  find("#lose").addEventListener("click", () => (loses = true));
  for (let life = 1, step = await start(life); ; await view.nextFrame()) {
    if (loses) view.lose();
    loses = false;
    try {
      // This fails while the browser has not restored a WebGL2 context.
      if (await view.recover()) step = await start(++life);
      await step();
    } catch (error) {
      unlessLost(error);
    }
  }
}

async function keepPicture(name, view, life) {
  pixels[name] = await view.pixels();
  find(`#${name}`).dataset.life = life;
}

async function drawStills(gallery) {
  find("#record").textContent = gallery.record();
  for (const canvas of document.querySelectorAll("canvas.still")) {
    const bytes = await gallery.picture(canvas.closest("section").id);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(bytes), canvas.width), 0, 0);
  }
}

async function runParticles(canvas) {
  const gallery = await Gallery.boot(canvas);
  await animate(gallery, async (life) => {
    // A loss may cut the stills short. They are drawn again after it.
    await drawStills(gallery).catch(unlessLost);
    let frame = 0;
    return async () => {
      if (frame < frames) gallery.frame();
      if (++frame === frames) await keepPicture("particles", gallery, life);
    };
  });
}

// Events only queue what they ask for, since Rust may have the view borrowed across an `await`.
function listen(canvas, map, changes) {
  const resize = () => map.resize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
  resize();
  new ResizeObserver(() => changes.push(resize)).observe(canvas);

  let last = [0, 0];
  let dragged = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = [event.offsetX, event.offsetY];
    dragged = 0;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    const from = last;
    last = [x, y];
    dragged += Math.hypot(x - from[0], y - from[1]);
    changes.push(() => map.pan(...from, x, y));
  };
  canvas.onclick = ({ offsetX: x, offsetY: y }) => {
    if (dragged > 4) return;
    changes.push(async () => (find("#picked").textContent = `Picked ${(await map.pick(x, y)) ?? "nothing"}.`));
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const { offsetX: x, offsetY: y, deltaY } = event;
    changes.push(() => map.zoom(x, y, Math.exp(-deltaY / 600)));
  };
}

async function runMap(canvas) {
  const map = await MapView.boot(canvas);
  const changes = [];
  listen(canvas, map, changes);
  await animate(map, (life) => {
    let isStale = true;
    return async () => {
      if (!isStale && !changes.length) return;
      for (const change of changes.splice(0)) await change();
      map.frame();
      isStale = false;
      if (frames < Infinity) await keepPicture("map", map, life);
    };
  });
}

try {
  await init();
  JSON.parse(exhibits()).forEach(layOut);
  const stage = (name) => Object.assign(find(`#${name} canvas`), { className: "" });
  find("#map p").append(" Drag, scroll or click. ", Object.assign(document.createElement("output"), { id: "picked" }));
  await Promise.all([runMap(stage("map")), runParticles(stage("particles"))]);
} catch (error) {
  showProblem(error.message);
  document.body.dataset.state = "failed";
}
