// What Pyodide and PyScript get in place of some globals. The site builder imports these into their modules.

import { loadBytes } from "./loader.js";
import { fetchFrom } from "./python.js";

export const fetch = fetchFrom(loadBytes);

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
