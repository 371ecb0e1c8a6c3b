// The page's link to Python, which lives in a worker so that nothing it does can freeze the page.

class Stopped extends Error {}
// Its message is for the student.
class Unavailable extends Error {}

const PATIENCE_MS = 1000;

class Python {
  #data;
  #files = null;
  // What one worker leaves for the next, which then starts sooner.
  #snapshot;
  #worker = null;
  #ready = null;
  #waiting = null;
  #permit;
  #patience = 0;
  #isWorking = false;
  #turn = 0;

  constructor(data) {
    this.#data = data;
  }

  // Resolves when Python can be asked things. After a failure, it tries again.
  ready() {
    this.#ready ??= this.#start().catch((error) => {
      this.#discard();
      throw error;
    });
    return this.#ready;
  }

  // Takes the place of whatever was asked before. `onBegun` is called once Python has loaded.
  async ask(action, request, onBegun = () => {}) {
    this.stop();
    const turn = this.#turn;
    await this.ready();
    if (turn !== this.#turn) throw new Stopped();
    onBegun();
    this.#isWorking = true;
    try {
      return await this.#send({ action, request: JSON.stringify(request) });
    } catch (error) {
      if (!(error instanceof Stopped)) this.#discard();
      throw error;
    } finally {
      if (turn === this.#turn) this.#isWorking = false;
    }
  }

  // A worker that does not soon give up is ended, and another is started.
  stop() {
    this.#turn++;
    if (!this.#isWorking) return;
    this.#isWorking = false;
    this.#waiting.reject(new Stopped());
    URL.revokeObjectURL(this.#permit);
    const givenUp = new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      setTimeout(reject, this.#patience);
    });
    this.#ready = givenUp.catch(() => {
      this.#discard();
      return this.ready();
    });
    this.#ready.catch(() => {}); // whoever next asks will be told
  }

  #discard() {
    this.#worker?.terminate();
    this.#worker = this.#ready = null;
  }

  async #start() {
    const { runtime, worker, sources, edition } = this.#data;
    this.#files ??= await (runtime.address ? downloadRuntime(runtime) : runtimeBesideThePage(runtime));
    try {
      const script = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
      this.#worker = new Worker(script);
      this.#worker.onmessage = ({ data }) =>
        "error" in data ? this.#waiting.reject(new Error(data.error)) : this.#waiting.resolve(data);
      this.#worker.onerror = (event) => this.#waiting.reject(new Error(event.message));
      const start = { files: this.#files, sources: fromBase64(sources), edition, snapshot: this.#snapshot };
      const started = await this.#send({ action: "start", ...start });
      this.#snapshot = started.snapshot;
      this.#patience = started.canBeInterrupted ? PATIENCE_MS : 0;
    } catch (error) {
      console.warn(error);
      throw new Unavailable(
        "Python could not start in this browser. Try an up-to-date Chrome, Edge or Firefox.",
      );
    }
  }

  #send(message) {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      URL.revokeObjectURL(this.#permit);
      this.#permit = URL.createObjectURL(new Blob());
      this.#worker.postMessage({ ...message, permit: this.#permit });
    });
  }
}

async function downloadRuntime({ address, hashes }) {
  const download = async ([name, integrity]) => {
    const response = await fetch(address + name, { integrity, credentials: "omit" });
    return [name, await response.arrayBuffer()];
  };
  try {
    return Object.fromEntries(await Promise.all(Object.entries(hashes).map(download)));
  } catch {
    throw new Unavailable(
      `Python could not be loaded from ${new URL(address).host}. Check that you are online. If ` +
        "your school blocks that site, ask your teacher to make this page with --offline.",
    );
  }
}

async function runtimeBesideThePage({ file, hashes }) {
  const unpack = async (name) => {
    const packed = new Blob([fromBase64(globalThis.pyodideFiles[name])]).stream();
    return [name, await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()];
  };
  try {
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src: file, onload, onerror })),
    );
    return Object.fromEntries(await Promise.all(Object.keys(hashes).map(unpack)));
  } catch {
    throw new Unavailable(
      `Python could not be loaded: ${file} is missing or damaged. It must be in the same folder ` +
        "as this page.",
    );
  } finally {
    delete globalThis.pyodideFiles;
  }
}
