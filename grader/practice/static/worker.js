// The worker: one Python that marks, and a second that runs the student's program.

// Pyodide refuses a classic worker, which it knows by this. A page on disk can start no other kind.
globalThis.importScripts = undefined;

const LOOK_EVERY_MS = 100;

let session, programs, canBeInterrupted;
// A busy worker hears no message, and memory cannot be shared without special headers. So each
// request comes with the address of an empty blob, which the page revokes to withdraw it.
// Chromium lets no worker see the blobs of a page on disk, and there the worker is ended instead.
let permit;
let nextLook = 0;

function exists(blobAddress) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", blobAddress, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

function isInterrupted(now) {
  if (!canBeInterrupted || now < nextLook) return false;
  nextLook = now + LOOK_EVERY_MS;
  return !exists(permit);
}

async function start({ files, sources, edition, snapshot }) {
  canBeInterrupted = exists(permit);
  const importModule = (name) =>
    import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  const loader = await pythonLoader(files, importModule, snapshot);
  const python = await loader.load();
  programs = await startProcess(loader.load, sources, isInterrupted);
  python.unpackArchive(sources, "zip", { extractDir: "/bundle" });
  const makeSession = python.runPython(`
import sys
sys.path.append("/bundle")
from grader.practice.session import Session
from grader.sandbox.browser import BrowserExecutor
lambda edition, process: Session(edition, BrowserExecutor(process))`);
  session = makeSession(edition, programs);
  return { snapshot: loader.snapshot, canBeInterrupted };
}

const actions = {
  start,
  run: ({ request }) => ({ ...JSON.parse(session.run(request)), files: programs.files() }),
  mark: ({ request }) => JSON.parse(session.mark(request)),
};

onmessage = async ({ data }) => {
  permit = data.permit;
  try {
    postMessage(await actions[data.action](data));
  } catch (error) {
    postMessage(error.type === "InterruptError" ? {} : { error: String(error) });
  }
};
