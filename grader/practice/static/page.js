// Joins the parts of the page, and does what its buttons ask.

const LARGEST_FILE = 1_000_000;
const SLOW_LOAD_MS = 30_000;
const FILE_NOTES = {
  given: "Run uses this copy. Marking always starts from the paper’s own.",
  saved: "Your program saved this. Run uses it again, but marking does not.",
};

const data = JSON.parse(byId("data").textContent);
const python = new Python(data);
const terminal = new Console();
const marks = new Marks(linkTo);
const work = new Work(data, {
  onSaved: (isStored) => (byId("unsaved").hidden = isStored),
  onElsewhere: () => draw(),
});
const editor = new Editor(byId("editor"), (name, text) => {
  work.write(name, { text });
  marks.show(program, filesToMark(program));
});

let program = data.programs.find(({ file }) => work.isChanged(file)) ?? data.programs[0];
let shownFile = program.file;
// The run or the marking that is going on.
let task = null;

function filesToMark(chosen) {
  return work.packed(work.namesFor(chosen).filter((name) => ["program", "own"].includes(work.kind(name))));
}

// Drawing

function drawTabs(id, tabs) {
  const hadFocus = byId(id).contains(document.activeElement);
  const buttons = tabs.map(({ label, isChosen, choose }) => {
    const button = Object.assign(element("button", label), { type: "button", onclick: choose });
    button.setAttribute("aria-pressed", isChosen);
    return button;
  });
  byId(id).replaceChildren(...buttons);
  if (hadFocus) byId(id).querySelector("[aria-pressed=true]").focus();
}

function draw() {
  const names = work.namesFor(program);
  if (!names.includes(shownFile)) shownFile = program.file;
  byId("programs").hidden = data.programs.length === 1;
  drawTabs("programs", data.programs.map((other) => ({
    label: [other.file, marks.score(other)].filter(Boolean).join(" · "),
    isChosen: other === program,
    choose: () => showProgram(other),
  })));
  drawTabs("files", names.map((name) => ({
    label: name,
    isChosen: name === shownFile,
    choose: () => showFile(name),
  })));
  for (const article of byId("sheet").querySelectorAll("article")) {
    article.classList.toggle("of-another-program", article.dataset.program !== program.name);
  }
  const [text, kind] = [work.text(shownFile), work.kind(shownFile)];
  editor.show(shownFile, text);
  const note = text === null ? "This file is not text, so it cannot be shown." : FILE_NOTES[kind];
  Object.assign(byId("file-note"), { textContent: note ?? "", hidden: !note });
  byId("reset").textContent = ["own", "saved"].includes(kind) ? "Delete" : "Start again";
  marks.show(program, filesToMark(program));
}

function showProgram(chosen) {
  if (chosen !== program && task) stop();
  program = chosen;
  showFile(chosen.file);
  showPane("sheet");
}

function showFile(name) {
  shownFile = name;
  draw();
  const lines = marks.lines(program, filesToMark(program), name);
  if (lines.length) editor.markLines(lines);
}

// On a narrow screen both are always there.
function showPane(id) {
  document.querySelector("main").classList.toggle("showing-marks", id === "marks");
  for (const pane of ["sheet", "marks"]) byId(`show-${pane}`).setAttribute("aria-pressed", pane === id);
}

function linkTo(file, line, words) {
  const onclick = () => {
    showFile(file);
    editor.goTo(line);
  };
  return Object.assign(element("button", words, "jump"), { type: "button", onclick });
}

function say(words) {
  byId("status").textContent = words;
}

function showTrouble(words) {
  Object.assign(byId("trouble"), { textContent: words, hidden: !words });
}

function showFailure(error) {
  console.warn(error);
  const words = error instanceof Unavailable
    ? error.message
    : "The grader failed. That is its fault, not yours. Try again, and tell your teacher if it keeps happening.";
  showTrouble(`${words} You can still write and download your work.`);
}

// Running and marking

// `action` gives the words to leave in the status line.
async function begin(action) {
  stop();
  const own = (task = {});
  byId("stop").disabled = false;
  showTrouble("");
  say("Loading Python…");
  let outcome = "";
  try {
    outcome = await action(program, own);
  } catch (error) {
    if (task === own) showFailure(error);
  }
  if (task === own) finish(outcome);
}

function finish(words) {
  const losesFocus = terminal.hasFocus || document.activeElement === byId("stop");
  task.onEnd?.();
  task = null;
  terminal.close();
  if (losesFocus && matchMedia("(pointer: fine)").matches) editor.focus();
  byId("stop").disabled = true;
  say(words);
}

function stop() {
  if (!task) return;
  python.stop();
  task.onStop?.();
  finish(task.ifStopped ?? "Stopped.");
}

async function run(chosen, own) {
  const files = work.packed(work.namesFor(chosen));
  const request = { program: chosen.name, files, typed: [], seed: Math.floor(Math.random() * 2 ** 31) };
  terminal.clear();
  editor.markLines([]);
  own.onStop = () => terminal.remark("Stopped.");
  for (;;) {
    const played = await python.ask("run", request, () => say("Running…"));
    terminal.print(played.output);
    if (played.has_run) own.onEnd = () => keepSavedFiles(played.files, files);
    if (played.problem) {
      const { problem, file, line } = played;
      terminal.problem(problem, line && linkTo(file, line, `${file}, line ${line}`));
      if (line && file === shownFile) editor.markLines([line]);
      return played.has_run ? "Your program stopped." : "Your program could not start.";
    }
    if (!played.is_waiting) {
      terminal.remark("The program has finished.");
      return "Finished.";
    }
    say("Waiting for your input.");
    request.typed.push(await terminal.ask(played.reads_to_end));
  }
}

function keepSavedFiles(left, before) {
  for (const [name, bytes] of left) {
    const base64 = toBase64(bytes);
    // Never over the student's code.
    const isCode = name.endsWith(".py") && work.kind(name);
    if (base64 !== before[name] && !isCode) work.write(name, { base64 }, "saved");
  }
  draw();
}

async function mark(chosen, own) {
  const files = filesToMark(chosen);
  const show = (marked) => {
    marks.keep(chosen, files, marked);
    draw();
    editor.markLines(marks.lines(chosen, filesToMark(chosen), shownFile));
    return `${marked.marks} out of ${marked.out_of}.`;
  };
  const marked = await python.ask("mark", { program: chosen.name, files }, () => say("Marking…"));
  own.ifStopped = show(marked);
  showPane("marks");
  byId("marks").scrollTop = 0;
  byId("marks").scrollIntoView({ block: "start" });
  if (!marked.can_be_fixed) return own.ifStopped;
  say(`${own.ifStopped} Looking for the lines to change…`);
  return show(await python.ask("mark", { program: chosen.name, files, fixes: true }));
}

// Files

async function openFiles(chosen) {
  showTrouble("");
  for (const file of chosen) {
    if (file.size > LARGEST_FILE) return showTrouble(`${file.name} is too large to open here.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isPython = /\.pyw?$/i.test(file.name);
    if (isPython && textOf(bytes) === null) return showTrouble(`${file.name} is not a Python program.`);
    const owner = data.programs.find((other) => other.file.toLowerCase() === file.name.toLowerCase());
    if (owner) showProgram(owner);
    // A lone Python file is the answer, whatever it is called, unless it is a module that is here.
    const isAnswer = owner || (isPython && chosen.length === 1 && !work.kind(file.name));
    const name = isAnswer ? program.file : file.name;
    if (work.isChanged(name) && !confirm(`Replace ${name} with the file ${file.name}?`)) continue;
    work.write(name, isPython ? { text: textOf(bytes) } : { base64: toBase64(bytes) });
    showFile(name);
  }
}

function download() {
  const href = URL.createObjectURL(new Blob([work.bytes(shownFile)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: shownFile.split("/").pop() }).click();
}

function newFile() {
  const name = prompt("What is the new file called? For example, scores.txt or helpers.py.")?.trim();
  if (!name) return;
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,60}$/u.test(name)) {
    return showTrouble("A file’s name can have only letters, digits, spaces, dots, - and _.");
  }
  showTrouble("");
  if (!work.kind(name)) work.write(name, { text: "" });
  showFile(name);
  editor.focus();
}

function reset() {
  const isThePapers = ["program", "given"].includes(work.kind(shownFile));
  if (!confirm(isThePapers ? `Throw away your changes to ${shownFile}?` : `Delete ${shownFile}?`)) return;
  work.reset(shownFile);
  draw();
}

const clicks = {
  run: () => begin(run),
  mark: () => begin(mark),
  stop,
  open: () => byId("chooser").click(),
  download,
  new: newFile,
  reset,
  print: () => print(),
  indent: () => editor.do(CodeMirror.indentMore),
  outdent: () => editor.do(CodeMirror.indentLess),
  undo: () => editor.do(CodeMirror.undo),
  "show-sheet": () => showPane("sheet"),
  "show-marks": () => showPane("marks"),
};
for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;

byId("chooser").onchange = ({ target }) => {
  openFiles([...target.files]);
  target.value = "";
};
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    begin(event.shiftKey ? mark : run);
  } else if (event.key === "Escape" && terminal.hasFocus) {
    stop();
  }
});
addEventListener("beforeunload", (event) => {
  if (!work.isStored) event.preventDefault();
});

draw();
say("Loading Python…");
const slowLoad = setTimeout(() => say("Python is still loading. The network may be slow, or may block it."), SLOW_LOAD_MS);
python.ready().then(() => "Ready.", (error) => showFailure(error)).then((words) => {
  clearTimeout(slowLoad);
  if (!task) say(words ?? "");
});
