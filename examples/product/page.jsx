import { useState } from "react";
import { createRoot } from "react-dom/client";

function ProductCards({ rows, ask }) {
  return rows.map(({ name, price }) => (
    <button type="button" key={name.text} onClick={() => ask(`Tell me about ${name.text}.`)}>
      <b>{name.text}</b> {price.text}
    </button>
  ));
}

customElements.define(
  "touchable-product-cards",
  class extends HTMLElement {
    root = createRoot(this);
    ask = (text) => this.dispatchEvent(new CustomEvent("touchable-prompt", { detail: { text } }));
    set data({ rows }) {
      this.root.render(<ProductCards rows={rows} ask={this.ask} />);
    }
  },
);

function Shop() {
  const [tenant, setTenant] = useState("acme");
  return (
    <>
      <select aria-label="Tenant" value={tenant} onChange={(event) => setTenant(event.target.value)}>
        <option>acme</option>
        <option>globex</option>
      </select>
      <touchable-chat token-url={`/token?tenant=${tenant}`} />
    </>
  );
}

createRoot(document.querySelector("main")).render(<Shop />);
