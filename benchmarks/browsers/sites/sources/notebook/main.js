import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";
import renderMath from "katex/contrib/auto-render";
import mermaid from "mermaid";

renderMath(document.body);
mermaid.run();
for (const source of document.querySelectorAll("textarea")) {
  source.replaceWith(new EditorView({ doc: source.value, extensions: [basicSetup, javascript()] }).dom);
}
