// Bundles the browser code. `node build.mjs map page` builds only the named bundles.
import { existsSync, readdirSync } from "node:fs";
import { build } from "esbuild";

const bundles = [
  { name: "engine", entry: "src/engine/server.ts", out: "../renderers/static" },
  { name: "page", entry: "src/page/main.tsx", out: "../service/static" },
  ...readdirSync("src/views").map((name) => ({ name, entry: `src/views/${name}/main.tsx`, out: "../renderers/static" })),
];
const wanted = process.argv.slice(2);

await Promise.all(
  bundles
    .filter(({ name, entry }) => existsSync(entry) && (wanted.length === 0 || wanted.includes(name)))
    .map(({ name, entry, out }) =>
      build({ entryPoints: { [name]: entry }, outdir: out, bundle: true, minify: true, target: "es2022" }),
    ),
);
