// The pane that shows each program's latest marks.

class Marks {
  #latest = new Map();
  #link;

  // `link(file, line, words)` makes a button that goes to a line.
  constructor(link) {
    this.#link = link;
  }

  // `files` is what was marked. The HTML is the grader's own, with the student's text escaped.
  keep(program, files, { html, marks, out_of }) {
    const content = Object.assign(document.createElement("div"), { innerHTML: html });
    const places = [];
    for (const figure of content.querySelectorAll(".place[data-line]")) {
      const place = { file: figure.dataset.file, line: Number(figure.dataset.line) };
      const caption = figure.querySelector("figcaption");
      caption.replaceChildren(this.#link(place.file, place.line, caption.textContent));
      places.push(place);
    }
    this.#latest.set(program, { content, places, files: JSON.stringify(files), score: `${marks} / ${out_of}` });
  }

  score(program) {
    return this.#latest.get(program)?.score;
  }

  // The lines of a file that the marks point at, or none if the work has changed since.
  lines(program, files, name) {
    if (!this.#isCurrent(program, files)) return [];
    return this.#latest.get(program).places.filter(({ file }) => file === name).map(({ line }) => line);
  }

  show(program, files) {
    const latest = this.#latest.get(program);
    const content = latest?.content ?? byId("unmarked").content.cloneNode(true);
    if (byId("feedback").firstChild !== content) byId("feedback").replaceChildren(content);
    byId("stale").hidden = !latest || this.#isCurrent(program, files);
  }

  #isCurrent(program, files) {
    return this.#latest.get(program)?.files === JSON.stringify(files);
  }
}
