// Starts Pyodide from files that are already in memory, so that it never loads anything itself.

// `files` has the bytes of the runtime's files (or, under Node, their `folder`), and
// `importModule` imports one by name.
// `snapshot` is that of an earlier loader, if there was one.
async function pythonLoader(files, importModule, snapshot) {
  const { loadPyodide } = await importModule("pyodide.mjs");
  const { default: createModule } = await importModule("pyodide.asm.mjs");
  globalThis.fetch = async (address) =>
    new Response(files[String(address).split("/").pop()], {
      headers: { "Content-Type": "application/wasm" },
    });
  // Emscripten takes its time zone from these, and a mark must not depend on where the student is.
  for (const part of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes"]) {
    Date.prototype[`get${part}`] = Date.prototype[`getUTC${part}`];
  }
  Date.prototype.getTimezoneOffset = () => 0;

  function hooked(settings, hooks) {
    const instantiateWasm = (imports, done) => {
      for (const [name, hook] of Object.entries(hooks)) {
        const original = imports.env[name];
        imports.env[name] = Object.assign(hook(original), { sig: original.sig });
      }
      return settings.instantiateWasm(imports, done);
    };
    return createModule({ ...settings, instantiateWasm });
  }

  const loader = {
    // A Python that has only just started. One starts from this several times as quickly.
    snapshot,
    // Each of `hooks` is given one of the interpreter's imports, and gives what to use instead.
    async load(hooks = {}) {
      const python = await loadPyodide({
        indexURL: files.folder ?? "memory:///",
        createPyodideModule: (settings) => hooked(settings, hooks),
        lockFileContents: { info: { python: "3.14.2", abi_version: "2026_0" }, packages: {} },
        env: { PYTHONHASHSEED: "0", PYTHONBREAKPOINT: "0", PYTHONUTF8: "1", TERM: "xterm" },
        jsglobals: {},
        _loadSnapshot: loader.snapshot,
        _makeSnapshot: !loader.snapshot,
      });
      loader.snapshot ??= python.makeMemorySnapshot();
      return python;
    },
  };
  return loader;
}
