// Gathers the licence of every package that went into a bundle, for the wheel and for /static/licences.txt.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const within = (folder, name) =>
  existsSync(`${folder}/${name}`) ? readdirSync(`${folder}/${name}`).map((file) => `${name}/${file}`) : [];

export function writeLicences(inputs) {
  const folders = new Set(inputs.map((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean));
  const texts = [...folders.add("node_modules/world-atlas")].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const files = [...readdirSync(folder), ...within(folder, "licenses")].filter((file) =>
      /^(licen[cs]e|notice)(?!s$)/i.test(file),
    );
    return [`## ${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))];
  });
  writeFileSync("../service/static/licences.txt", texts.flat().join("\n\n"));
}
