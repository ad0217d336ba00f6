// Writes src/generated/views.ts from the JSON Schema on standard input:
//   python -m renderers.output.typescript | node web/types.mjs
import { mkdirSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const options = { additionalProperties: false, bannerComment: "// Generated from the Python types. Do not edit." };
const folder = new URL("src/generated/", import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("views.ts", folder), await compile(await json(process.stdin), "Views", options));
