// Starts Python in a worker. The first message holds its files, by path; each later one is a call for worker_side.py.
// From file://, Chromium refuses a worker made from a blob, and WebKit's workers read no blobs: hence data: addresses.

const BATCH_MS = 30; // a flood of messages must not keep the page from answering
let outbox = [];
let sentAt = -Infinity;

function flush() {
  postMessage(outbox.join("\n"));
  [outbox, sentAt] = [[], performance.now()];
}

function flushIfDue() {
  if (outbox.length && performance.now() - sentAt > BATCH_MS) flush();
}

function send(line) {
  outbox.push(line);
  flushIfDue();
}

async function start(files) {
  const load = (path) => {
    const source = new TextDecoder().decode(files[path]).replace(/^import \{ fetch \}.*/, "");
    // sourceURL keeps the megabyte-long address out of stack traces.
    return import(`data:text/javascript,${encodeURIComponent(`${source}\n//# sourceURL=${path}`)}`);
  };
  const modules = ["assets/start/python.js", "runtime/pyodide.js", "runtime/pyodide-core.js"];
  const [{ boot, fetchFrom, furnish }, front, core] = await Promise.all(modules.map(load));
  globalThis.fetch = fetchFrom((path) => files[path]);
  const pyodide = await boot(front, core);
  delete globalThis.fetch;
  await furnish(pyodide, [files["runtime/numpy.bin"], files["runtime/perihel.bin"]], files["runtime/kernels.wasm"]);
  pyodide.setStdin({ error: true });
  // A busy Python keeps polling this. That empties the outbox, and lets WebKit stop a loop that would stay in wasm.
  pyodide.setInterruptBuffer({ get 0() { return flushIfDue() ?? 0; }, set 0(_) {} });
  return pyodide.pyimport("perihel.ui.worker_side").answer;
}

onmessage = ({ data: files }) => {
  const started = start(files);
  onmessage = ({ data: call }) =>
    started
      .then((answer) => answer(call, send))
      .catch((error) => outbox.push(JSON.stringify(["crash", String(error.message ?? error)])))
      .then(() => outbox.length && flush());
};
