// The editor. Each file keeps its own cursor, history and marked lines.

class Editor {
  #view;
  #onEdit;
  #states = new Map();
  #name = null;
  #markLines = CodeMirror.StateEffect.define();
  #markedLines;

  constructor(parent, onEdit) {
    const { Decoration, EditorView, StateField } = CodeMirror;
    this.#onEdit = onEdit;
    this.#view = new EditorView({ parent });
    const atFault = Decoration.line({ class: "at-fault" });
    this.#markedLines = StateField.define({
      create: () => Decoration.none,
      update: (marked, { changes, effects, newDoc }) => {
        const lines = effects.find((effect) => effect.is(this.#markLines))?.value;
        if (!lines) return marked.map(changes);
        const present = [...new Set(lines)].filter((line) => line >= 1 && line <= newDoc.lines);
        return Decoration.set(present.map((line) => atFault.range(newDoc.line(line).from)), true);
      },
      provide: (field) => EditorView.decorations.from(field),
    });
  }

  #newState(name, text) {
    const cm = CodeMirror;
    const { tags } = cm;
    // The classes are those of the listings in the other pages.
    const colours = cm.HighlightStyle.define([
      { tag: tags.keyword, class: "keyword" },
      { tag: tags.string, class: "string" },
      { tag: [tags.number, tags.bool, tags.null], class: "literal" },
      { tag: tags.comment, class: "comment" },
      { tag: [tags.function(tags.variableName), tags.className], class: "callable" },
    ]);
    // Ctrl+Enter is the page's.
    const keys = cm.defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
    const extensions = [
      cm.lineNumbers(),
      cm.highlightActiveLineGutter(),
      cm.highlightSpecialChars(),
      cm.history(),
      cm.search(),
      cm.indentUnit.of(indentOf(text ?? "")),
      cm.keymap.of([...keys, ...cm.historyKeymap, ...cm.searchKeymap, cm.indentWithTab]),
      name.endsWith(".py")
        ? [cm.pythonLanguage, cm.syntaxHighlighting(colours), cm.indentOnInput(), cm.bracketMatching()]
        : [],
      cm.EditorState.readOnly.of(text === null),
      cm.EditorView.contentAttributes.of({ "aria-label": name }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.#onEdit(name, state.doc.toString());
      }),
      this.#markedLines,
    ];
    return cm.EditorState.create({ doc: text ?? "", extensions });
  }

  // `text` is null for a file that cannot be edited.
  show(name, text) {
    if (this.#name !== null) this.#states.set(this.#name, this.#view.state);
    let state = this.#states.get(name);
    if (!state || state.readOnly || text === null) {
      state = this.#newState(name, text);
    } else if (state.doc.toString() !== text) {
      // As an edit, so that it can be undone.
      state = state.update({
        changes: { from: 0, to: state.doc.length, insert: text },
        annotations: CodeMirror.isolateHistory.of("full"),
        effects: this.#markLines.of([]),
      }).state;
    }
    if (state === this.#view.state) return;
    this.#view.setState(state);
    if (name !== this.#name) this.#reveal(state.selection.main.head);
    this.#name = name;
  }

  markLines(lines) {
    const { doc } = this.#view.state;
    this.#view.dispatch({ effects: this.#markLines.of(lines) });
    if (lines[0] <= doc.lines) this.#reveal(doc.line(lines[0]).from);
  }

  // Within the editor, and without moving the page.
  #reveal(position) {
    this.#view.requestMeasure({
      read: (view) => view.lineBlockAt(Math.min(position, view.state.doc.length)),
      write: ({ top, bottom }, { scrollDOM }) => {
        const isInView = top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight;
        if (!isInView) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
      },
    });
  }

  goTo(line) {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).to;
    this.#view.focus();
    this.#view.dispatch({
      selection: { anchor },
      effects: CodeMirror.EditorView.scrollIntoView(anchor, { y: "center" }),
    });
  }

  do(command) {
    command(this.#view);
    this.focus();
  }

  focus() {
    this.#view.focus();
  }
}

// A skeleton's own indent, which new lines must match.
function indentOf(text) {
  return /:[ \t]*\n(\t| {2,8})\S/.exec(text)?.[1] ?? "    ";
}
