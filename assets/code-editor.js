// CodeMirror, set up for Python. The builder makes codemirror.js; py/cli/site/codemirror.py lists what it exports.

import * as cm from "./codemirror.js";

const markLine = cm.StateEffect.define();
const FAULT = cm.Decoration.line({ class: "cm-fault" });
const faultyLine = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, { effects, docChanged, state: { doc } }) {
    const line = effects.find((effect) => effect.is(markLine))?.value;
    if (line === undefined) return docChanged ? cm.Decoration.none : marks;
    return cm.Decoration.set(line ? [FAULT.range(doc.line(line).from)] : []);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

export class CodeEditor {
  /** `attributes` are for the text box. `edited` is called with the text after each change that the user makes. */
  constructor(parent, attributes, edited, run) {
    const runAndConsume = () => (run(), true);
    this.extensions = [
      cm.pythonLanguage,
      cm.indentUnit.of("    "),
      cm.syntaxHighlighting(cm.classHighlighter),
      [cm.lineNumbers(), cm.history(), cm.indentOnInput(), cm.bracketMatching(), cm.highlightSpecialChars(), faultyLine],
      cm.keymap.of([{ key: "Mod-Enter", run: runAndConsume }, cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.lineWrapping, // nothing in someone else's code can hide beyond the edge
      cm.EditorView.contentAttributes.of(attributes),
      cm.EditorView.updateListener.of((update) => update.docChanged && edited(update.state.doc.toString())),
    ];
    const view = (this.view = new cm.EditorView({ parent }));
    // Someone who is tabbing through the page passes through. Tab indents once they have typed or clicked here.
    view.contentDOM.addEventListener("focus", () => view.setTabFocusMode(1e9));
    view.contentDOM.addEventListener("click", () => view.setTabFocusMode(false));
    for (const kind of ["keydown", "paste"]) view.dom.addEventListener(kind, (event) => event.stopPropagation());
  }

  /** Another text, with a history of its own. */
  open(text) {
    this.view.setState(cm.EditorState.create({ doc: text, extensions: this.extensions }));
  }

  /** Counted from 1. With 0, no line is marked. */
  mark(line) {
    this.view.dispatch({ effects: markLine.of(line <= this.view.state.doc.lines ? line : 0) });
  }

  goTo(line) {
    const { view } = this, { doc } = view.state;
    view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
    view.focus();
  }
}
