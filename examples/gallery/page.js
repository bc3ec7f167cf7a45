// Lays the gallery out, and runs its frames. `?frames=60` stops the particles after so many, and
// leaves their last picture in `stars`.
import init, { Gallery, exhibits } from "./gallery.js";

const frames = Number(new URLSearchParams(location.search).get("frames") ?? Infinity);
const find = (selector) => document.querySelector(selector);
const nextFrame = () => new Promise((resume) => setTimeout(resume, 16));
globalThis.showProblem = (text) => find("#problems").append(`${text}\n`);

function layOut(exhibit) {
  const section = find("template").content.firstElementChild.cloneNode(true);
  section.id = section.querySelector("h2").textContent = exhibit.name;
  section.querySelector("p").textContent = exhibit.about;
  section.querySelectorAll("pre").forEach((pre) => (pre.textContent = exhibit[pre.dataset.text]));
  document.body.append(section);
}

async function drawStills(gallery) {
  find("#record").textContent = gallery.record();
  for (const canvas of document.querySelectorAll("canvas.still")) {
    const bytes = await gallery.picture(canvas.closest("section").id);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(bytes), canvas.width), 0, 0);
  }
}

// Runs until the device is lost and back.
async function animate(gallery, life) {
  let loses = false;
  find("#lose").onclick = () => (loses = true);
  for (let frame = 0; ; await nextFrame()) {
    if (loses) gallery.lose();
    loses = false;
    // This fails while the browser has not restored a WebGL2 context.
    const recovered = await gallery.recover().catch((error) => {
      if (!/SD020[04]/.test(error.message)) throw error;
    });
    if (recovered) return;
    if (recovered === undefined) continue;
    if (frame < frames) gallery.frame();
    if (++frame === frames) {
      globalThis.stars = await gallery.stars();
      document.body.dataset.state = `shown ${life}`;
    }
  }
}

try {
  await init();
  JSON.parse(exhibits()).forEach(layOut);
  const stage = Object.assign(find("#particles canvas"), { className: "", width: 512, height: 512 });
  const gallery = await Gallery.boot(stage);
  for (let life = 1; ; life++) {
    // A loss may cut the stills short. They are drawn again after it.
    await drawStills(gallery).catch((error) => showProblem(error.message));
    await animate(gallery, life);
  }
} catch (error) {
  showProblem(error.message);
  document.body.dataset.state = "failed";
}
