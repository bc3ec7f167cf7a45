// Runs one kind of frame, both ways.
import start, { run } from "./draws.js";

await start();
globalThis.pause = () => new Promise((resume) => setTimeout(resume));

export default ({ scene, seconds }) =>
  new Promise((resolve, reject) => {
    // A panic in Rust settles no promise by itself.
    globalThis.fail = reject;
    run(document.createElement("canvas"), scene, seconds).then((figures) => resolve([...figures]), reject);
  });
