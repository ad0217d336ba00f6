/** Files that go with a question, as AG-UI content parts. */

import type { UserMessage } from "@ag-ui/client";
import { t } from "./text";

export type Part = Exclude<UserMessage["content"], string>[number];

const MAX_MEGABYTES = 10;

// By extension, since browsers report a CSV as anything from an Excel file to nothing at all.
const TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  pdf: "application/pdf",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  pptx: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
  md: "text/markdown",
  markdown: "text/markdown",
  html: "text/html",
  htm: "text/html",
  txt: "text/plain",
  csv: "text/csv",
  tsv: "text/tab-separated-values",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  xls: "application/vnd.ms-excel",
  xlsm: "application/vnd.ms-excel.sheet.macroEnabled.12",
  xlsb: "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
  ods: "application/vnd.oasis.opendocument.spreadsheet",
  json: "application/json",
  jsonl: "application/jsonl",
  ndjson: "application/x-ndjson",
  parquet: "application/vnd.apache.parquet",
};

export const ACCEPT = Object.keys(TYPES)
  .map((extension) => `.${extension}`)
  .join();

export type Attachment = { size: number; part: Part };

/** Reads a file, or throws the sentence that says why it cannot join the others. */
export async function attach(file: File, others: Attachment[]): Promise<Attachment> {
  const mimeType = TYPES[file.name.toLowerCase().replace(/.*\./, "")];
  if (!mimeType) throw new Error(t.wrongFile(file.name));
  if (others.reduce((sum, { size }) => sum + size, file.size) > MAX_MEGABYTES * 1e6)
    throw new Error(t.largeFile(file.name, MAX_MEGABYTES));
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const source = { type: "data" as const, value: url.slice(url.indexOf(",") + 1), mimeType };
  const type = mimeType.startsWith("image/") ? "image" : "document";
  return { size: file.size, part: { type, source, metadata: { filename: file.name } } };
}

export const nameOf = (part: Part): string => (part.metadata as { filename?: string })?.filename ?? t.image;

/** Only an image that came inline is shown. One at an address is never fetched. */
export const previewOf = (part: Part) =>
  part.type === "image" && part.source.type === "data" && part.source.value
    ? `data:${part.source.mimeType};base64,${part.source.value}`
    : undefined;

export const partsOf = ({ content }: UserMessage): Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

export const textOf = (question: UserMessage) =>
  partsOf(question)
    .flatMap((part) => (part.type === "text" ? part.text : []))
    .join("\n");
