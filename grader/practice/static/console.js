// The console in which a program is played. All that it shows is put there as text.

const MOST_SHOWN = 40_000;
const END_OF_INPUT = "<EOF>";

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const byId = (id) => document.getElementById(id);

class Console {
  #box = byId("console");
  #screen = byId("screen");
  #form = byId("asking");
  #field = byId("typed");
  #question = null;

  constructor() {
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#answer(this.#field.value);
    };
    this.#field.onkeydown = (event) => {
      if (!(event.ctrlKey && event.key === "d")) return;
      event.preventDefault();
      this.#answer(END_OF_INPUT);
    };
    byId("end-input").onclick = () => this.#answer(END_OF_INPUT);
    this.#box.onclick = () => {
      if (this.#question && getSelection().isCollapsed) this.#field.focus();
    };
  }

  get hasFocus() {
    return this.#box.contains(document.activeElement);
  }

  clear() {
    this.#screen.replaceChildren();
    this.#box.scrollIntoView({ block: "nearest" });
  }

  print(text) {
    if (text.length > MOST_SHOWN) {
      this.#screen.replaceChildren(element("span", "Only the end of the output is shown.", "remark"));
    }
    this.#add(text.slice(-MOST_SHOWN));
  }

  remark(text) {
    this.#add(element("span", text, "remark"));
  }

  problem(text, link) {
    const problem = element("span", `${text} `, "problem");
    if (link) problem.append(link);
    this.#add(problem);
  }

  // Resolves with the next line that is typed. `close` rejects it.
  ask(readsToEnd) {
    this.#form.hidden = false;
    byId("end-input").hidden = !readsToEnd;
    this.#field.focus();
    this.#box.scrollTop = this.#box.scrollHeight;
    return new Promise((resolve, reject) => (this.#question = { resolve, reject }));
  }

  close() {
    this.#question?.reject(new Stopped());
    this.#question = null;
    this.#field.value = "";
    this.#form.hidden = true;
  }

  // The field stays, so that a tablet keeps its keyboard and early keys are not lost.
  #answer(text) {
    if (!this.#question) return;
    this.#field.value = "";
    this.#add(element("kbd", text || "↵"), "\n");
    this.#question.resolve(text);
    this.#question = null;
  }

  #add(...pieces) {
    this.#screen.append(...pieces);
    this.#box.scrollTop = this.#box.scrollHeight;
  }
}
