// Keeps one whole build of the site for use offline. The site builder puts DIGESTS, by path, in front of this.

const ROOT = registration.scope;
const PREFIX = `perihel ${ROOT} `; // other sites of this origin share the list of caches
const RELEASE = DIGESTS["runtime/sizes.json"];
const CACHE = PREFIX + RELEASE;
const PATIENCE_MS = 3000; // with a network that is there but does not answer

addEventListener("install", (event) => event.waitUntil(keepRelease().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropOldReleases()));
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const path = (url.origin + url.pathname).replace(ROOT, "") || "index.html";
  if (event.request.method !== "GET") return;
  if (path === "index.html") event.respondWith(newestOr(event.request, path));
  else if (Object.hasOwn(DIGESTS, path)) {
    event.respondWith(url.searchParams.has("v") ? keptOrFetched(event.request) : newestOr(event.request, path));
  }
});

/** An address with a digest always means the same bytes, in whichever release they were kept. */
async function keptOrFetched(request) {
  return (await caches.match(request.url)) ?? fetch(request);
}

/** The page comes from the network if it can, and names the files that belong to it. */
async function newestOr(request, path) {
  const fetched = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched, late]).catch(() => {});
  if (response?.status < 500) return response;
  return (await caches.match(ROOT + path, { cacheName: CACHE, ignoreSearch: true })) ?? fetched;
}

/** All or nothing: while an upload is half done, the last release stays in use. */
async function keepRelease() {
  const files = await Promise.all([soundPage(), ...Object.entries(DIGESTS).map(soundFile)]);
  const cache = await caches.open(CACHE);
  await Promise.all(files.map(([address, response]) => cache.put(address, response)));
}

async function soundPage() {
  const page = await (await fetch(ROOT + "index.html", { cache: "no-cache" })).text();
  if (!page.includes(RELEASE)) throw new Error("index.html belongs to another release"); // no digest: hosts add to pages
  return [ROOT + "index.html", new Response(page, { headers: { "Content-Type": "text/html" } })];
}

async function soundFile([path, digest]) {
  const address = `${ROOT}${path}?v=${digest}`;
  const response = await keptOrFetched(new Request(address, { cache: "no-cache" }));
  const bytes = await response.arrayBuffer();
  const found = new DataView(await crypto.subtle.digest("SHA-256", bytes)).getBigUint64(0);
  if (found !== BigInt(`0x${digest}`)) throw new Error(`${path} belongs to another release`);
  return [address, new Response(bytes, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } })];
}

/** The one before this stays, for tabs that are still open. */
async function dropOldReleases() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
}
