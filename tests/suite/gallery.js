// Opens the gallery as a visitor would, presses its button, uses the map, and reports what it shows.
export default async function visit() {
  const frame = Object.assign(document.createElement("iframe"), { src: "/gallery/index.html?frames=12", width: 520, height: 420 });
  document.body.append(frame);
  const find = (selector) => [...(frame.contentDocument?.querySelectorAll(selector) ?? [])];
  const until = async (isDone) => {
    while (!isDone()) {
      if (find('body[data-state="failed"]').length) throw find("#problems")[0].textContent;
      await new Promise((resume) => setTimeout(resume, 20));
    }
  };
  const untilShown = (life) => until(() => find(`section[data-life="${life}"]`).length === 2);
  const pictures = () => {
    const still = (canvas) => [canvas.closest("section").id, [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]];
    const all = Object.fromEntries(find("canvas.still").map(still));
    find("canvas.still").forEach((canvas) => canvas.getContext("2d").reset());
    const { map, particles } = frame.contentWindow.pixels;
    return { ...all, map: [...map], particles: [...particles] };
  };

  await untilShown(1);
  const before = pictures();
  if (find("section").some((section) => [...section.querySelectorAll("pre")].filter((pre) => pre.textContent).length !== 3)) {
    throw "an example lacks one of its three texts";
  }
  find("#lose")[0].click();
  await untilShown(2);
  const report = { record: find("#record")[0].textContent, before, after: pictures() };

  // The canvas follows its element's size.
  const [canvas] = find("#map canvas");
  frame.width = 400;
  await until(() => canvas.clientWidth < 400 && canvas.width === canvas.clientWidth);

  // Downtown is a little above the middle, and to the right.
  const { x, y, width, height } = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new MouseEvent("click", { clientX: x + width * 0.56, clientY: y + height * 0.42 }));
  await until(() => find("#picked")[0].textContent);
  report.picked = find("#picked")[0].textContent;
  report.problems = find("#problems")[0].textContent;
  frame.remove();
  return report;
}
