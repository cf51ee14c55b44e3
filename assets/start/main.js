// Loads Python and has PyScript run the program.

import { loadPyodide } from "./interpreter.js";
import { loadModule, release, watchProgress } from "./loader.js";

const PROGRAM = "from perihel.ui.main import start; start()";
const PLUGINS = ["codemirror", "deprecations-manager", "donkey", "error", "py-editor", "py-game", "py-terminal"];
const CONFIG = {
  interpreter: new URL("interpreter.js", import.meta.url).href,
  packages_cache: "never",
  plugins: PLUGINS.map((name) => `!${name}`), // all off
};

/** Calls show(words, loaded, total) on the way. Settles when the program has run. */
export async function start(show) {
  await watchProgress((loaded, total) => show(loaded < total ? "Loading…" : "Starting Python…", loaded, total));
  await Promise.all([loadPyodide().then(release), runProgram()]);
}

async function runProgram() {
  // PyScript loads its plugins for MicroPython too, unless that has a configuration.
  for (const name of ["py-config", "mpy-config"]) {
    document.head.appendChild(document.createElement(name)).textContent = JSON.stringify(CONFIG);
  }
  const script = Object.assign(document.createElement("script"), { type: "py", text: PROGRAM });
  script.setAttribute("target", "head"); // or PyScript adds an element for output to the body
  document.head.append(script);

  const parts = ["pyscript.js", "pyscript-core.js", "pyscript-error.js"];
  const [{ hooks }] = await Promise.all(parts.map((name) => loadModule(`runtime/${name}`)));
  await new Promise((resolve, reject) => {
    script.addEventListener("py:done", resolve);
    // PyScript catches the program's exception and passes it here. Its last line says what went wrong.
    hooks.main.onReady.add(({ io }) => {
      io.stderr = (cause) => reject(new Error(cause.message.trim().split("\n").pop(), { cause }));
    });
  });
}
