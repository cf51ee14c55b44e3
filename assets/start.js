// Starts the page, or says why it cannot. A classic script, because a browser runs no modules from file://.
(async () => {
  const blurb = document.getElementById("blurb");
  const bar = document.getElementById("loading");
  const page = document.documentElement.dataset;
  const packed = Boolean(globalThis.unpackSite); // this is the single file

  function show(words, loaded, total) {
    if (page.state !== "loading") return; // downloads go on after a failure
    if (blurb.textContent !== words) blurb.textContent = words;
    Object.assign(bar, { max: total, value: loaded });
  }

  try {
    if (location.protocol === "file:" && !packed) {
      throw new Error(
        "This page needs a web server. Run “make run” or “perihel serve”, and open the address it prints. " +
          "“perihel build FILE.html --single-file” makes a page that needs none.",
      );
    }
    if (!globalThis.WebAssembly) throw new Error("WebAssembly is missing or switched off in this browser.");
    const { start } = await import(`${packed ? await unpackSite() : "../"}assets/start/main.js`);
    await start(show);
  } catch (error) {
    page.state = "failed";
    blurb.textContent = `Perihel could not start. ${error.message}`;
    console.error(error);
  }
})();
