/** A model's Markdown, built as elements and never as an HTML string, so that its text stays text. */

import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { CopyButton } from "./buttons";
import { t } from "./text";
import "./markdown.css";

const marked = new Marked({
  breaks: true,
  tokenizer: {
    // "2~3시간, 10~20만 원" holds two ranges, not a strike-through.
    del: (source) => (source.startsWith("~~") ? false : undefined),
    // CommonMark does not close "**15%**입니다", where a sign meets a particle with no space between.
    emStrong(source) {
      const [raw, text] = /^\*\*([^\s*][^*\n]*?\p{P})\*\*(?=\p{L})/u.exec(source) ?? [];
      return raw ? { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) } : false;
    },
  },
});

const decode = (text: string) =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent);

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
      return <code>{token.text}</code>;
    case "code":
      return (
        <div class="code reveals">
          <div>
            {token.lang}
            <CopyButton text={token.text} />
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <pre tabIndex={0}>{token.text}</pre>
        </div>
      );
    case "link":
      return <Link href={decode(token.href)}>{draw(token.tokens)}</Link>;
    case "image": // Loading it would tell its host whatever the model put in the address.
      return <Link href={decode(token.href)}>{`[${t.image}${token.text && `: ${token.text}`}]`}</Link>;
    case "text":
      return token.tokens ? draw(token.tokens) : decode(token.text);
    case "html":
      return /^<br\s*\/?>$/i.test(token.text) ? <br /> : token.text;
    default:
      return token.text;
  }
}

const draw = (tokens: Token[]) => tokens.map((token) => element(token as MarkedToken));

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

export function Markdown({ text }: { text: string }) {
  const blocks = useMemo(() => blocksOf(text), [text]);
  return (
    <div class="markdown">
      {blocks.map((token, place) => (
        <Block key={place} token={token} />
      ))}
    </div>
  );
}
