// Every file that start-up needs comes through here, by its path within the site.

const root = new URL("../../", import.meta.url);
const downloads = new Map();
let sizes = {};
let arrived = () => {};

/** Learn the sizes of the large files, and from then on call report(loaded, total) as their bytes come in. */
export async function watchProgress(report) {
  const response = await fetch(new URL("runtime/sizes.json", root));
  if (response.status === 404) {
    throw new Error("This copy has not been built. Run “make run”, or “perihel build FOLDER” and serve that folder.");
  }
  sizes = await response.json().catch(explain("runtime/sizes.json"));
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let loaded = 0;
  arrived = (bytes) => report((loaded += bytes), total);
  arrived(0);
}

export async function loadModule(path) {
  const module = await import(new URL(path, root)).catch(explain(path));
  arrived(sizes[path] ?? 0);
  return module;
}

/** A file's contents as an ArrayBuffer, downloaded once. A .bin file is gzip, and comes back unpacked. */
export function loadBytes(path) {
  if (!downloads.has(path)) downloads.set(path, download(path).catch(explain(path)));
  return downloads.get(path);
}

/** Let go of the downloads, some 30 MB, once Python has its own copies. */
export function release() {
  downloads.clear();
}

async function download(path) {
  const response = await fetch(new URL(path, root));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, next) {
      arrived(chunk.length);
      next.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counter);
  return new Response(path.endsWith(".bin") ? body.pipeThrough(new DecompressionStream("gzip")) : body).arrayBuffer();
}

function explain(path) {
  return (cause) => {
    throw new Error(`The file ${path} did not load: ${cause.message}`, { cause });
  };
}
