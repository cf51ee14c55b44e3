// Pyodide with numpy, Perihel and the module perihel_page in place. PyScript takes this file for Pyodide itself.

import { loadBytes, loadModule, release } from "./loader.js";
import { boot, furnish } from "./python.js";

export const version = "perihel";

let python;
export const loadPyodide = () => (python ??= prepare());

async function prepare() {
  const [pyodide, numpy, perihel, kernels, painter] = await Promise.all([
    loadAndBoot(),
    loadBytes("runtime/numpy.bin"),
    loadBytes("runtime/perihel.bin"),
    loadWasm("runtime/kernels.wasm"),
    loadModule("assets/painter/index.js"),
    document.fonts.load("500 13px Inter", "aλ").catch(() => {}), // a canvas does not wait for its font
  ]);
  return furnish(pyodide, [numpy, perihel], kernels, { painter, loadBytes, loadModule, release });
}

async function loadAndBoot() {
  // Pyodide would hang on a file that is missing or that it cannot run, so it starts only when they are here and sound.
  const [front, core] = await Promise.all([
    loadModule("runtime/pyodide.js"),
    loadModule("runtime/pyodide-core.js"),
    loadWasm("runtime/pyodide.bin"),
    loadBytes("runtime/stdlib.bin"),
  ]);
  return boot(front, core);
}

async function loadWasm(path) {
  const code = await loadBytes(path);
  if (WebAssembly.validate(code)) return code;
  throw new Error(`This browser cannot run ${path}. It needs WebAssembly with SIMD: try a newer browser.`);
}
