// Only in the single file. Turns its packed files into blobs, which an import map puts in the place of a server's.

async function unpackSite() {
  async function unpack(packed) {
    const { text, dataset: { file } } = packed;
    packed.remove();
    const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const unzipped = () => new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const content = file.endsWith(".bin") ? bytes : await unzipped(); // the loader unzips .bin files itself
    return [file, URL.createObjectURL(new Blob([content], { type: file.endsWith(".js") ? "text/javascript" : "" }))];
  }

  const imports = Object.fromEntries(await Promise.all([...document.querySelectorAll("[data-file]")].map(unpack)));
  const map = Object.assign(document.createElement("script"), { type: "importmap", text: JSON.stringify({ imports }) });
  document.head.append(map);
  return "bundle://site/";
}
