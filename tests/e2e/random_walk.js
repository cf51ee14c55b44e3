// One action on a visible control, chosen by three numbers from 0 to 1. Returns what it did.
([pick, choice, kind]) => {
  const from = (list, share) => list[Math.floor(share * list.length)];
  const fire = (target, ...names) => names.forEach((name) => target.dispatchEvent(new Event(name, { bubbles: true })));
  const TYPED = ["", "0", "1", "2", "3", "0,5", "0.01", "-1", "1e-3", "12", "1e30", "1e-30", "x", "<b>"];
  const KEYS = [" ", ".", "r", "[", "]", "+", "-", "0", "n", "n", "f", "ArrowLeft", "ArrowUp", "Escape", "z", "z", "y"];
  if (kind < 0.15) {
    const key = from(KEYS, choice);
    document.getElementById("sky").dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey: "zy".includes(key), bubbles: true }));
    return `key ${key}`;
  }
  const within = document.querySelector("dialog[open]") ?? document.querySelector(kind < 0.3 ? "body" : "#tools:not([hidden]) section:not([hidden])") ?? document;
  const controls = [...within.querySelectorAll("button, input, select, summary, .help a")].filter(
    (control) => control.checkVisibility() && !control.matches(":disabled, [readonly], #present, [name=delete]"),
  );
  const control = from(controls, pick) ?? document.getElementById("close-tools");
  if (control.matches("select")) control.selectedIndex = Math.floor(choice * control.length);
  else if (control.type === "range") control.value = Math.round(+control.min + choice * (control.max - control.min));
  else if (control.type === "date") control.value = `${1990 + Math.floor(60 * choice)}-05-17`;
  else if (control.type === "text") control.value = from(TYPED, choice);
  else return control.click(), `press ${control.id || control.value || control.name || control.textContent.slice(0, 30)}`;
  fire(control, "input", "change");
  return `set ${control.id || control.name} to ${control.value}`;
}
