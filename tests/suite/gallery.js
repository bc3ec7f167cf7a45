// Opens the gallery as a visitor would, presses its button, and reports what it shows.
export default async function visit() {
  const frame = Object.assign(document.createElement("iframe"), { src: "/gallery/index.html?frames=12" });
  document.body.append(frame);
  const find = (selector) => [...(frame.contentDocument?.querySelectorAll(selector) ?? [])];
  const until = async (state) => {
    while (!find(`body[data-state="${state}"]`).length) {
      if (find('body[data-state="failed"]').length) throw find("#problems")[0].textContent;
      await new Promise((resume) => setTimeout(resume, 20));
    }
  };
  const pictures = () => {
    const still = (canvas) => [canvas.closest("section").id, [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]];
    const all = Object.fromEntries(find("canvas.still").map(still));
    find("canvas.still").forEach((canvas) => canvas.getContext("2d").reset());
    return { ...all, particles: [...frame.contentWindow.stars] };
  };

  await until("shown 1");
  const before = pictures();
  if (find("section").some((section) => [...section.querySelectorAll("pre")].filter((pre) => pre.textContent).length !== 3)) {
    throw "an example lacks one of its three texts";
  }
  find("#lose")[0].click();
  await until("shown 2");
  const report = { record: find("#record")[0].textContent, before, after: pictures() };
  report.problems = find("#problems")[0].textContent;
  frame.remove();
  return report;
}
