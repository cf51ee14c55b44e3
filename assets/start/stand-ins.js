// What Pyodide and PyScript get in place of some globals. The site builder imports these into their modules.

import { loadBytes } from "./loader.js";

const PYODIDE_FILES = { "pyodide.asm.wasm": "runtime/pyodide.bin", "python_stdlib.zip": "runtime/stdlib.bin" };

/** Pyodide's own downloads go through the loader, and get the type that it insists on whatever the server said. */
export async function fetch(url) {
  const bytes = await loadBytes(PYODIDE_FILES[url.pathname.split("/").pop()]);
  return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
}

// PyScript opens a database and a channel that this page has no use for. Both throw where storage is blocked.
function request(result) {
  const pending = {};
  queueMicrotask(() => pending.onsuccess({ target: { result } }));
  return pending;
}
const emptyStore = { getAllKeys: () => request([]), clear: () => request() };
export const indexedDB = { open: () => request({ transaction: () => ({ objectStore: () => emptyStore }), close() {} }) };

export class BroadcastChannel {
  postMessage() {}
}

export const console = { ...globalThis.console, debug() {} };
