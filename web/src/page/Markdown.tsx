/** A model's Markdown, built as elements and never as an HTML string, so that its text stays text. */

import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, createContext, h } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Highlight } from "../libraries/code";
import { unbroken } from "../runtime/unbroken";
import { CopyButton } from "./buttons";
import { useLibrary } from "./libraries";
import { t } from "./text";
import "./markdown.css";

const maths = (type: string, pattern: RegExp) => (source: string) => {
  const [raw, text] = pattern.exec(source) ?? [];
  return raw ? { type, raw, text } : undefined;
};

const marked = new Marked({
  breaks: true,
  // The server has put all maths between $$ and $$: on lines of their own if it stands apart.
  extensions: [
    {
      name: "display",
      level: "block",
      tokenizer: maths("display", /^ *\$\$\n([\s\S]{1,4000}?)\n *\$\$ *(?:\n|$)/),
      start: (source) => /\n *\$\$\n/.exec(source)?.index,
    },
    {
      name: "maths",
      level: "inline",
      tokenizer: maths("maths", /^\$\$((?:\\.|[^$\\]){1,4000})\$\$/s),
      start: (source) => source.indexOf("$$"),
    },
  ],
  tokenizer: {
    // "2~3시간, 10~20만 원" holds two ranges, not a strike-through.
    del: (source) => (source.startsWith("~~") ? false : undefined),
    // CommonMark does not close "**15%**입니다", where a sign meets a particle with no space between.
    emStrong(source, _, before = "") {
      if (/[\w)]/.test(before) && /^\*[\w(]/.test(source)) return undefined; // 2*3*4 is a product
      const [raw, text] = /^\*\*([^\s*][^*\n]*?[\p{P}\p{S}])\*\*(?=\p{L})/u.exec(source) ?? [];
      return raw ? { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) } : false;
    },
  },
});

const decode = (text: string) =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent);

/** Stands in the text for a figure, whose value is never read as Markdown. */
export const placeholder = (place: number) => `\ue000${place}\ue001`;
const Figures = createContext<ComponentChildren[]>([]);
const Figure = ({ place }: { place: number }) => <>{useContext(Figures)[place]}</>;

const withFigures = (text: string) =>
  text
    .split(/\ue000(\d+)\ue001/)
    .map((piece, at) => (at % 2 ? <Figure key={at} place={Number(piece)} /> : unbroken(piece)));

function Maths({ tex, display }: { tex: string; display: boolean }) {
  const [typeset, box] = [useLibrary("maths"), useRef<HTMLSpanElement>(null)];
  useLayoutEffect(() => {
    if (typeset && box.current) typeset(tex, box.current, display);
  }, [typeset, tex, display]);
  return (
    <span ref={box} class={display ? "maths display" : "maths"} key={String(!typeset)}>
      {typeset ? undefined : tex}
    </span>
  );
}

type Span = NonNullable<ReturnType<Highlight>>[number];

const coloured = (span: Span): ComponentChildren =>
  span.type === "element"
    ? h("span", { class: [span.properties.className].flat().join(" ") }, span.children.map(coloured))
    : "value" in span && span.value;

function Code({ lang = "", text }: Tokens.Code) {
  const highlight = useLibrary("code", lang !== "");
  return (
    <div class="code reveals">
      <div>
        {lang}
        <CopyButton text={text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>{highlight?.(lang.split(" ")[0].toLowerCase(), text)?.map(coloured) ?? text}</pre>
    </div>
  );
}

function Link({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <>{children}</>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function Table({ header, rows }: Tokens.Table) {
  const cells = (tag: string, row: Tokens.TableCell[]) =>
    h("tr", null, ...row.map((cell) => h(tag, { class: cell.align ?? undefined }, draw(cell.tokens))));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="table" tabIndex={0}>
      <table>
        <thead>{cells("th", header)}</thead>
        <tbody>{rows.map((row) => cells("td", row))}</tbody>
      </table>
    </div>
  );
}

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "br":
    case "hr":
      return h(token.type, null);
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, draw(token.tokens));
    case "paragraph":
      return <p>{draw(token.tokens)}</p>;
    case "heading":
      return h(token.depth > 2 ? "h3" : "h2", null, draw(token.tokens));
    case "list":
      return token.ordered ? <ol start={Number(token.start)}>{draw(token.items)}</ol> : <ul>{draw(token.items)}</ul>;
    case "list_item":
      return <li>{draw(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table {...token} />;
    case "codespan":
      return <code>{withFigures(token.text)}</code>;
    case "code":
      return <Code {...token} />;
    case "link":
      return <Link href={decode(token.href)}>{draw(token.tokens)}</Link>;
    case "image": // Loading it would tell its host whatever the model put in the address.
      return <Link href={decode(token.href)}>{`[${t.image}${token.text && `: ${token.text}`}]`}</Link>;
    case "text":
      return token.tokens ? draw(token.tokens) : withFigures(decode(token.text));
    case "html":
      return /^<br\s*\/?>$/i.test(token.text) ? <br /> : withFigures(token.text);
    default:
      return token.text;
  }
}

const draw = (tokens: Token[]) =>
  tokens.map((token) =>
    token.type === "maths" || token.type === "display" ? (
      <Maths tex={token.text} display={token.type === "display"} />
    ) : (
      element(token as MarkedToken)
    ),
  );

/** While text streams, only its last block changes. */
function Block({ token }: { token: Token }) {
  return useMemo(() => <>{draw([token])}</>, [token.raw]);
}

function blocksOf(text: string): Token[] {
  try {
    return marked.lexer(text);
  } catch {
    return [{ type: "text", raw: text, text }]; // nested too deeply for the stack
  }
}

export function Markdown({ text, figures = [] }: { text: string; figures?: ComponentChildren[] }) {
  const blocks = useMemo(() => blocksOf(text), [text]);
  return (
    <div class="markdown">
      <Figures.Provider value={figures}>
        {blocks.map((token, place) => (
          <Block key={place} token={token} />
        ))}
      </Figures.Provider>
    </div>
  );
}
