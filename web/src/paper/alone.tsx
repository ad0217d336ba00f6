/** Prints a saved file that is one widget, with no frame round it. */
import { render } from "preact";
import { setPaper, tablesOf } from "../runtime/paper";
import { SHEET } from "./printing";
import { Tables } from "./Tables";

export function printAlone(widget: HTMLElement) {
  const after = document.createElement("div");
  addEventListener("beforeprint", () => {
    const width = widget.offsetWidth; // its drawings are that wide, and are not drawn again for the sheet
    Object.assign(widget.style, { width: `${width}px`, zoom: Math.min(1, SHEET.width / width) });
    setPaper(true);
    render(<Tables tables={tablesOf()} />, document.body.appendChild(after));
  });
  addEventListener("afterprint", () => {
    Object.assign(widget.style, { width: "", zoom: "" });
    setPaper(false);
    render(null, after);
    after.remove();
  });
}
