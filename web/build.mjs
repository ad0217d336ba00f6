// Bundles the browser code. `node build.mjs map page` builds only the named bundles.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { relative, sep } from "node:path";
import { build } from "esbuild";
import { writeLicences } from "./licences.mjs";
import { buildOutlines } from "./outlines.mjs";

const bundles = [
  { name: "engine", entry: "src/engine/server.ts", out: "../renderers/static" },
  { name: "page", entry: "src/page/main.tsx", out: "../service/static" },
  { name: "embed", entry: "src/embed/main.tsx", out: "../service/static", format: "esm" },
  { name: "logo", entry: "src/page/logo.svg", out: "../service/static" },
  { name: "custom-kit", entry: "src/views/custom/kit.ts", out: "../renderers/static" },
  ...["three", "chart", "d3"].map((name) => ({
    name: `library-${name}`,
    entry: `src/libraries/${name}.ts`,
    out: "../renderers/static",
  })),
  ...["maths", "code", "live"].map((name) => ({ name, entry: `src/libraries/${name}.ts`, out: "../renderers/static" })),
  ...readdirSync("src/views").map((name) => ({
    name,
    entry: `src/views/${name}/main.tsx`,
    out: "../renderers/static",
  })),
  // A saved file carries one of these if its widget needs no more. `runtime` in the form's Python module picks it.
  {
    name: "calculator-lean",
    entry: "src/views/calculator/main.tsx",
    out: "../renderers/static",
    stubs: {
      "charts/chart.tsx": "export const Chart = null, drawing = null",
      "charts/rehearsal.ts": "export const useRehearsal = () => {}",
      "charts/types/lines.tsx": "export const lines = null",
      "engine/patterns.ts": "export const TEXT = null",
    },
  },
  {
    name: "dashboard-lean",
    entry: "src/views/dashboard/main.tsx",
    out: "../renderers/static",
    stubs: { "charts/every.ts": 'export { COMMON as EVERY } from "./common"' },
  },
];
const wanted = process.argv.slice(2);

// Most of @ag-ui/client is never used here: protobuf, and much of zod. A strict policy reports zod's `eval`.
const leanClient = {
  name: "lean-client",
  setup({ onLoad }) {
    // As a namespace, and not as the object `z`, zod brings only what is called.
    onLoad({ filter: /@ag-ui.(client.dist.index|core.dist.schemas)\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /import ?\{ ?z(?: as (\w+))? ?\}/,
        (_, name = "z") => `import * as ${name} `,
      ),
    }));
    onLoad({ filter: /@ag-ui.proto.dist.index\.mjs$/ }, () => ({
      contents: 'export const AGUI_MEDIA_TYPE = "application/vnd.ag-ui.event+proto", decode = null',
    }));
    onLoad({ filter: /zod.v4.core.(to-json-schema|json-schema-processors)\.js$/ }, ({ path }) => {
      const exported = readFileSync(path, "utf8").matchAll(/^export (?:const|function) (\w+)/gm);
      return { contents: Array.from(exported, ([, name]) => `export const ${name} = () => {};`).join("") };
    });
    onLoad({ filter: /zod.v4.core.util\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("if (globalConfig.jitless)", "if (true)"),
    }));
  },
};

// numfmt's month names in other languages are half of it, and TEXT writes English.
const englishPatterns = {
  name: "english-patterns",
  setup: ({ onLoad }) =>
    onLoad({ filter: /numfmt.dist.index\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("initLocales();", 'addLocale({ group: "," }, "en");'),
    })),
};

// formulajs writes each number as text and reads it back, which is most of a loan's schedule in QuickJS.
const numbersAsGiven = {
  name: "numbers-as-given",
  setup: ({ onLoad }) =>
    onLoad({ filter: /formulajs.lib.esm.index\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        "function parseNumber(string) {",
        '$& if (typeof string === "number" && string === string) return string + 0;',
      ),
    })),
};

// KaTeX's style sheet names each font in three formats. Every browser reads the first, which goes inline.
const oneFontFormat = {
  name: "one-font-format",
  setup: ({ onLoad }) =>
    onLoad({ filter: /katex\.css$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/, url\([^)]*\.(woff|ttf)\) format\("\w+"\)/g, ""),
      loader: "css",
    })),
};

/** Puts a line of code in the place of each named module. */
const stubbing = (stubs) => ({
  name: "stubs",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.tsx?$/ }, ({ path }) => {
      const contents = stubs[relative("src", path).replaceAll(sep, "/")];
      return contents ? { contents } : undefined;
    }),
});

buildOutlines();
const built = await Promise.all(
  bundles
    .filter(({ name, entry }) => existsSync(entry) && (wanted.length === 0 || wanted.includes(name)))
    .map(({ name, entry, out, stubs, format }) =>
      build({
        entryPoints: { [name]: entry },
        outdir: out,
        format,
        charset: format && "utf8", // a module is always read as UTF-8
        define: format ? {} : { "import.meta.url": "location.href" },
        bundle: true,
        minify: true,
        metafile: true,
        target: "es2022",
        loader: { ".svg": "copy", ".woff2": "dataurl" },
        plugins: [leanClient, englishPatterns, numbersAsGiven, oneFontFormat, ...(stubs ? [stubbing(stubs)] : [])],
      }),
    ),
);
if (wanted.length === 0) writeLicences(built.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
