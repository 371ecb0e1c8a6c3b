// Makes a Pyodide of its own serve as the process that students' programs run in.
//
// A page cannot fork. Instead the interpreter's memory is copied once, when the launcher is ready,
// and each new run begins by copying it back. To end a run, an exception is thrown from JavaScript
// through the interpreter, which no Python code can catch. browser.py is the other end.

// `loadPython(hooks)` gives a new Pyodide, with the given functions in place of its own imports.
// `sources` is a zip that holds the package. `isInterrupted` is asked often while programs run.
async function startProcess(loadPython, sources, isInterrupted = () => false) {
  const FOLDER = "/run";
  const SIGALRM = 14;
  const [EFBIG, ESPIPE] = [22, 70];
  // Python takes about this many times as long here, and the limits are set for a computer.
  const SLOWNESS = 3;
  // A longer gap than this is a sleeping computer or a frozen tab, and not the program's doing.
  const LONGEST_GAP_MS = 1000;

  class Ended extends Error {}
  let run = null;

  const python = await loadPython({
    _Py_CheckEmscriptenSignals_Helper: () => () => (run ? signalDue() : 0),
    emscripten_resize_heap: (resize) => (size) => (run && size >>> 0 > run.mostMemory ? 0 : resize(size)),
  });
  const { FS, _module: wasm } = python;
  FS.writeFile("/sources.zip", sources);
  FS.mkdir(FOLDER);
  const [start, startAgain] = python.runPython(`
import sys
sys.path[:] = [*filter(None, sys.path), "/sources.zip"]
from grader.sandbox.child.in_browser import Launcher
sys.modules["__launcher__"] = launcher = Launcher("${FOLDER}", "/compiled")
launcher.addresses()`).split(" ").map(Number);
  wasm.HEAP8[wasm._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
  connectTerminal();
  limitFileSizes();

  // The C stack is empty, and is large enough to be worth leaving out.
  const stack = wasm.stackSave();
  const heapEnd = wasm._sbrk(0);
  const below = wasm.HEAPU8.slice(0, wasm._emscripten_stack_get_end());
  const above = wasm.HEAPU8.slice(stack, heapEnd);
  const streams = [...FS.streams];

  function restore() {
    wasm.HEAPU8.set(below, 0);
    wasm.HEAPU8.set(above, stack);
    wasm.stackRestore(stack);
    FS.streams.splice(0, Infinity, ...streams);
    FS.chdir("/");
    FS.ignorePermissions = true;
    for (const { path, isFolder } of entries(FOLDER)) isFolder ? FS.rmdir(path) : FS.unlink(path);
  }

  // Innermost first.
  function* entries(folder) {
    for (const name of FS.readdir(folder).filter((name) => name !== "." && name !== "..")) {
      const path = `${folder}/${name}`;
      const isFolder = FS.isDir(FS.lstat(path).mode);
      if (isFolder) yield* entries(path);
      yield { path, isFolder };
    }
  }

  function signalDue() {
    const now = performance.now();
    if (isInterrupted(now)) throw new Ended("interrupted");
    run.spent += Math.min(now - run.lastLook, LONGEST_GAP_MS);
    run.lastLook = now;
    // As on a computer, a program that ignores the signal is ended a little later.
    if (run.spent > run.mostTime * 1.25 + 200) throw new Ended("too long");
    if (run.spent <= run.mostTime || now < run.nextAlarm) return 0;
    run.nextAlarm = now + 20;
    return SIGALRM;
  }

  function connectTerminal() {
    const terminal = {
      read(_stream, buffer, offset, length) {
        if (!run.unread.length) throw new Ended("starved");
        const taken = run.unread.subarray(0, length);
        run.unread = run.unread.subarray(taken.length);
        buffer.set(taken, offset);
        return taken.length;
      },
      write(_stream, buffer, offset, length) {
        const before = performance.now();
        const reply = run.hear(new Uint8Array(buffer.buffer, offset, length));
        run.lastLook += performance.now() - before;
        if (!reply) throw new Ended("stopped");
        run.unread = joined(run.unread, bytesOf(reply));
        reply.destroy();
        return length;
      },
      llseek() {
        throw new FS.ErrnoError(ESPIPE);
      },
    };
    for (const descriptor of [0, 1, 2]) FS.streams[descriptor].stream_ops = terminal;
    // The launcher's own streams must be there for the next run, whatever this one closes.
    const close = FS.close;
    FS.close = (stream) => (streams.includes(stream) ? FS.closeStream(stream.fd) : close(stream));
  }

  function limitFileSizes() {
    const write = FS.write;
    FS.write = (stream, buffer, offset, length, position, ...rest) => {
      const end = Math.max(position ?? stream.position, stream.node.usedBytes ?? 0) + length;
      if (stream.path.startsWith(`${FOLDER}/`) && end > run.mostFile) throw new FS.ErrnoError(EFBIG);
      return write(stream, buffer, offset, length, position, ...rest);
    };
  }

  function bytesOf(proxy) {
    const view = proxy.getBuffer("u8");
    const bytes = view.data.slice();
    view.release();
    return bytes;
  }

  function joined(first, second) {
    const both = new Uint8Array(first.length + second.length);
    both.set(first);
    both.set(second, first.length);
    return both;
  }

  return {
    run(job, hear, { afresh, cpu_seconds, memory_mb, file_kb }) {
      if (isInterrupted(performance.now())) return "interrupted";
      if (afresh) restore();
      run = {
        hear,
        unread: bytesOf(job),
        spent: 0,
        nextAlarm: 0,
        lastLook: performance.now(),
        mostTime: cpu_seconds * 1000 * SLOWNESS,
        mostMemory: heapEnd + memory_mb * 2 ** 20,
        mostFile: file_kb * 1000,
      };
      try {
        return wasm._PyObject_CallNoArgs(afresh ? start : startAgain) ? "ready" : "broken";
      } catch (error) {
        if (error instanceof Ended) return error.message;
        if (error.name === "PythonError") throw error; // the grader's own, from `hear`
        return /call stack|recursion/i.test(error.message) ? "too deep" : "broken";
      } finally {
        run = null;
      }
    },

    // What the last run left in its folder, as pairs of a name and its bytes.
    files() {
      const files = [...entries(FOLDER)].filter(({ isFolder }) => !isFolder);
      return files.map(({ path }) => [path.slice(FOLDER.length + 1), FS.readFile(path)]);
    },
  };
}
