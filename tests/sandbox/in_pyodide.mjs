// Runs pytest inside Pyodide, with a process for the browser's executor. See test_browser.py.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

const [runtime, project, packages, bundle, ...options] = process.argv.slice(2);
for (const name of ["pyodide.js", "process.js"]) {
  runInThisContext(readFileSync(`${project}/grader/sandbox/${name}`, "utf8"));
}
const importModule = (name) => import(pathToFileURL(`${runtime}/${name}`));
const loader = await pythonLoader({ folder: runtime }, importModule);
const python = await loader.load();
const sources = new Uint8Array(readFileSync(bundle));
python.registerJsModule("page", { process: await startProcess(loader.load, sources) });
python.unpackArchive(sources, "zip", { extractDir: "/bundle" });
python.mountNodeFS("/project", project);
python.mountNodeFS("/packages", packages);
process.exitCode = python.runPython(`
import os, sys
sys.path += ["/bundle", "/project/tests", "/packages"]
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
os.chdir("/project/tests")
import pytest
int(pytest.main(${JSON.stringify(options)}))`);
