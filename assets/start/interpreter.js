// Pyodide with numpy, Perihel and the module perihel_page in place. PyScript takes this file for Pyodide itself.

import { loadBytes, loadModule } from "./loader.js";

const SITE_PACKAGES = "/lib/python3.14/site-packages";
const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14" }, packages: {} };

export const version = "perihel";

let python;
export const loadPyodide = () => (python ??= prepare());

async function prepare() {
  const [pyodide, numpy, perihel, code, painter] = await Promise.all([
    boot(),
    loadBytes("runtime/numpy.bin"),
    loadBytes("runtime/perihel.bin"),
    loadWasm("runtime/kernels.wasm"),
    loadModule("assets/painter/index.js"),
    document.fonts.load("500 13px Inter", "aλ").catch(() => {}), // a canvas does not wait for its font
  ]);
  for (const archive of [numpy, perihel]) pyodide.unpackArchive(archive, "zip", { extractDir: SITE_PACKAGES });

  // The kernels share Python's memory, and so work in place on numpy's buffers.
  const { memory } = pyodide._module;
  const { instance } = await WebAssembly.instantiate(code, { env: { __linear_memory: memory } });
  pyodide.registerJsModule("perihel_page", { kernels: instance.exports, memory, painter, loadBytes });
  return pyodide;
}

async function boot() {
  // Pyodide would hang on a file that is missing or that it cannot run, so it starts only when they are here and sound.
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    loadModule("runtime/pyodide.js"),
    loadModule("runtime/pyodide-core.js"),
    loadWasm("runtime/pyodide.bin"),
    loadBytes("runtime/stdlib.bin"),
  ]);
  const indexURL = new URL("../../runtime/", import.meta.url).href;
  return loadPyodide({ indexURL, createPyodideModule, lockFileContents: NO_PACKAGES, stderr: console.error });
}

async function loadWasm(path) {
  const code = await loadBytes(path);
  if (WebAssembly.validate(code)) return code;
  throw new Error(`This browser cannot run ${path}. It needs WebAssembly with SIMD: try a newer browser.`);
}
