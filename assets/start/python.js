// Sets up Python, for the page and for its workers. It imports nothing, since a worker loads it from a data: address.

const SITE_PACKAGES = "/lib/python3.14/site-packages";
const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14" }, packages: {} };
const PYODIDE_FILES = { "pyodide.asm.wasm": "runtime/pyodide.bin", "python_stdlib.zip": "runtime/stdlib.bin" };

/** A fetch for Pyodide's own downloads. They get the type that it insists on, whatever the server said. */
export const fetchFrom = (loadBytes) => async (url) =>
  new Response(await loadBytes(PYODIDE_FILES[url.pathname.split("/").pop()]), {
    headers: { "Content-Type": "application/wasm" },
  });

export function boot({ loadPyodide }, { default: createPyodideModule }) {
  const indexURL = "bundle://site/runtime/"; // only the names of the files matter
  return loadPyodide({ indexURL, createPyodideModule, lockFileContents: NO_PACKAGES, stderr: console.error });
}

/** Puts numpy, Perihel and the module perihel_page in place. */
export async function furnish(pyodide, archives, kernelCode, offers) {
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir: SITE_PACKAGES });

  // The kernels share Python's memory, and so work in place on numpy's buffers.
  const { memory } = pyodide._module;
  const { instance } = await WebAssembly.instantiate(kernelCode, { env: { __linear_memory: memory } });
  pyodide.registerJsModule("perihel_page", { kernels: instance.exports, memory, ...offers });
  return pyodide;
}
