// Every file that start-up needs comes through here, by its path within the site.
// The page's import map says where each one is: on the server under its digest, or in a blob of the single file.

const root = new URL("../../", import.meta.url);
const locate = (path) => new URL(import.meta.resolve(root + path));
const SIZES = "runtime/sizes.json";
const downloads = new Map();
let sizes = {};
let arrived = () => {};

/** Learn the sizes of the large files, and from then on call report(loaded, total) as their bytes come in. */
export async function watchProgress(report) {
  if (locate(SIZES).href === root + SIZES) {
    throw new Error("This copy has not been built. Run “make run”, or “perihel build FOLDER” and serve that folder.");
  }
  ({ sizes } = await new Response(await loadBytes(SIZES)).json());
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
  const address = locate(path);
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, next) {
      if (path in sizes) arrived(chunk.length);
      next.enqueue(chunk);
    },
  });
  const [raw, body] = response.body.pipeThrough(counter).tee();
  const content = path.endsWith(".bin") ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  const [bytes] = await Promise.all([new Response(content).arrayBuffer(), check(raw, address.searchParams.get("v"))]);
  return bytes;
}

/** A server ignores the digest in an address, and may have newer files than this page. Plain http has no crypto. */
async function check(stream, digest) {
  if (!digest || !crypto.subtle) return void stream.cancel().catch(() => {});
  const found = new DataView(await crypto.subtle.digest("SHA-256", await new Response(stream).arrayBuffer()));
  if (found.getBigUint64(0) !== BigInt(`0x${digest}`)) throw new Error("it has changed since this page was made. Reload the page.");
}

function explain(path) {
  return (cause) => {
    throw new Error(`The file ${path} did not load: ${cause.message}`, { cause });
  };
}
