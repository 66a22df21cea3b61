// The editor: CodeMirror, with the package's names to complete.

import { javascript, javascriptLanguage, scopeCompletionSource } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import * as np from "wgtensor";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: [tags.string, tags.regexp], color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--accent)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--call)" },
]);

/** One view of several texts, each with its own cursor and history. */
export class Editor {
  #view;
  #extensions;
  /** @type {Map<string, EditorState>} */
  #states = new Map();
  #name = "";

  /**
   * @param {HTMLElement} parent
   * @param {{ onRun: () => void, onChange: (text: string) => void }} handlers
   */
  constructor(parent, { onRun, onChange }) {
    const run = () => {
      onRun();
      return true;
    };
    // Tab is left unbound, so that the keyboard can leave the editor.
    this.#extensions = [
      basicSetup,
      javascript(),
      javascriptLanguage.data.of({ autocomplete: scopeCompletionSource({ np: { ...np }, Math }) }),
      syntaxHighlighting(COLOURS),
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.text)),
    ];
    this.#view = new EditorView({ parent });
  }

  get hasFocus() {
    return this.#view.hasFocus;
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Replaces the text, as an edit that can be undone. */
  set text(text) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  /**
   * @param {string} name
   * @param {string} text What it holds, if it has not been open before.
   */
  open(name, text) {
    this.#states.set(this.#name, this.#view.state);
    this.#name = name;
    this.#view.setState(this.#states.get(name) ?? EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  /**
   * @param {number} line
   * @param {string} message
   */
  markError(line, message) {
    const { from, to } = this.#range(line);
    this.#view.dispatch(setDiagnostics(this.#view.state, [{ from, to, severity: "error", message }]));
  }

  clearError() {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
  }

  /** @param {number} line */
  goTo(line) {
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: this.#range(line).from }, scrollIntoView: true });
  }

  /**
   * A line without its indent. The text may have become shorter since it ran.
   * @param {number} line
   */
  #range(line) {
    const { doc } = this.#view.state;
    const { to, text } = doc.line(Math.min(line, doc.lines));
    return { from: to - text.trimStart().length, to };
  }
}
