// Starts the page, or says why it cannot. A classic script, because a browser runs no modules from file://.
(async () => {
  const blurb = document.getElementById("blurb");
  const bar = document.getElementById("loading");
  const page = document.documentElement.dataset;
  const packed = Boolean(globalThis.unpackSite); // this is the single file
  const query = new URLSearchParams(location.search);
  const embedded = query.get("embed") === "1";

  function show(words, loaded, total) {
    if (page.state !== "loading") return; // downloads go on after a failure
    if (blurb.textContent !== words) blurb.textContent = words;
    Object.assign(bar, { max: total, value: loaded });
  }

  /** Shows the embed's picture. Settles when it is pressed, or the page around it has a command. */
  function waitBehindPicture() {
    const poster = Object.assign(document.createElement("button"), { id: "poster" });
    const title = query.get("title") || "Start the simulation";
    const picture = location.hash.match(/[#&]picture=([\w-]+)/)?.[1].replaceAll("-", "+").replaceAll("_", "/");
    poster.innerHTML = '<span><svg class="icon" aria-hidden="true"><use href="#i-play"/></svg><b></b></span>';
    poster.querySelector("b").textContent = title;
    if (picture) poster.style.backgroundImage = `url(data:image/jpeg;base64,${picture})`;
    document.body.append(poster);
    return new Promise((resolve) => {
      poster.onclick = resolve;
      addEventListener("message", (event) => event.source === parent && event.data?.perihel && resolve());
    }).then(() => poster.remove());
  }

  if (query.get("theme") === "light") page.theme = "light";
  if (embedded) {
    page.embed = "";
    globalThis.earlyMessages = []; // until Python takes over
    onmessage = (event) => earlyMessages.push(event);
    if (query.get("wait") === "1") await waitBehindPicture();
  }
  if (origin === "null" && !packed && location.protocol !== "file:") {
    query.delete("wait"); // a sandbox would refuse the modules, and the single file fetches none
    return location.replace(`perihel-offline.html?${query}${location.hash}`);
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
    if (embedded) parent.postMessage({ perihel: "failed", error: error.message }, "*");
    console.error(error);
  }
})();
