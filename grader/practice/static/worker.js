// The worker: one Python that marks, and a second that runs the student's program.

// Pyodide refuses a classic worker, which it knows by this. A page on disk can start no other kind.
globalThis.importScripts = undefined;

let session, programs;

async function start({ files, sources, edition, snapshot }) {
  const importModule = (name) =>
    import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  const loader = await pythonLoader(files, importModule, snapshot);
  const python = await loader.load();
  programs = await startProcess(loader.load, sources);
  python.unpackArchive(sources, "zip", { extractDir: "/bundle" });
  const makeSession = python.runPython(`
import sys
sys.path.append("/bundle")
from grader.practice.session import Session
from grader.sandbox.browser import BrowserExecutor
lambda edition, process: Session(edition, BrowserExecutor(process))`);
  session = makeSession(edition, programs);
  return { snapshot: loader.snapshot };
}

const actions = {
  start,
  run: ({ request }) => ({ ...JSON.parse(session.run(request)), files: programs.files() }),
  mark: ({ request }) => JSON.parse(session.mark(request)),
};

onmessage = async ({ data }) => {
  try {
    postMessage(await actions[data.action](data));
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
