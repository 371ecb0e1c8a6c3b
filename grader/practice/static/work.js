// The student's files, kept in the browser's storage as they change.
//
// A file's kind is "program", "given" (with the paper), "own" (made or opened by the student) or
// "saved" (by their program). Its content is `{ text }` or, for exact bytes, `{ base64 }`.

class Work {
  #prefix;
  #originals = new Map();
  #changed = new Map();
  #unsaved = new Set();

  // `onSaved` is told whether all is stored, and `onElsewhere` what another tab has changed.
  constructor({ paper, programs }, { onSaved, onElsewhere }) {
    this.#prefix = `grader-practice ${paper} `;
    this.onSaved = onSaved;
    for (const { file, text, given } of programs) {
      for (const [name, base64] of Object.entries(given)) this.#originals.set(name, { kind: "given", base64 });
      this.#originals.set(file, { kind: "program", text });
    }
    try {
      for (const key of Object.keys(localStorage).sort()) this.#load(key);
    } catch {
      onSaved(false);
    }
    addEventListener("storage", ({ key }) => {
      if (this.#load(key ?? "")) onElsewhere(key.slice(this.#prefix.length));
    });
  }

  // Whether the key is one of this paper's.
  #load(key) {
    if (!key.startsWith(this.#prefix)) return false;
    const name = key.slice(this.#prefix.length);
    const file = JSON.parse(localStorage.getItem(key));
    if (file) this.#changed.set(name, file);
    else this.#changed.delete(name);
    return true;
  }

  #file(name) {
    return this.#changed.get(name) ?? this.#originals.get(name);
  }

  // The program's own file first.
  namesFor(program) {
    const others = [...this.#changed.keys()].filter((name) => !this.#originals.has(name));
    return [program.file, ...Object.keys(program.given), ...others];
  }

  kind(name) {
    return (this.#originals.get(name) ?? this.#changed.get(name))?.kind;
  }

  isChanged(name) {
    return this.#changed.has(name);
  }

  get isStored() {
    return !this.#unsaved.size;
  }

  // Null for a file that is not text.
  text(name) {
    return this.#file(name).text ?? textOf(this.bytes(name));
  }

  bytes(name) {
    const { text, base64 } = this.#file(name);
    return text === undefined ? fromBase64(base64) : utf8(text);
  }

  // As Python is sent them.
  packed(names) {
    return Object.fromEntries(names.map((name) => [name, toBase64(this.bytes(name))]));
  }

  write(name, content, kindIfNew = "own") {
    const file = { kind: this.kind(name) ?? kindIfNew, ...content };
    this.#changed.set(name, file);
    this.#store(name, (key) => localStorage.setItem(key, JSON.stringify(file)));
  }

  // Puts back the paper's file, or deletes one that is not the paper's.
  reset(name) {
    this.#changed.delete(name);
    this.#store(name, (key) => localStorage.removeItem(key));
  }

  #store(name, change) {
    try {
      change(this.#prefix + name);
      this.#unsaved.delete(name);
    } catch {
      this.#unsaved.add(name);
    }
    this.onSaved(this.isStored);
  }
}
