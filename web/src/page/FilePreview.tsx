/** What the server makes of an attached file: its first rows, what was left out, and any question about it. */

import { useContext, useEffect, useState } from "preact/hooks";
import { nameOf, type Part } from "./attachments";
import { Surroundings } from "./surroundings";
import { language } from "./text";
import "./file-preview.css";

type Note = { what: string; where: string; text: string; sentence: string };
type Table = {
  name: string;
  count: number;
  width: number;
  columns: { name: string; kind: string }[];
  rows: (string | number | boolean | null)[][];
  notes: Note[];
};
type Unclear = { key: "dates" | "decimal"; value: string; column: string; readings: Record<string, string> };
type Document = { opening: string; notes: string[] };
type Preview = {
  tables: Table[];
  document?: Document;
  encodings?: Record<string, string>;
  error?: string;
  unclear?: Unclear | null;
};
type Reading = Record<string, string | boolean>;

/** The reading that undoes what a note tells of. */
const OTHERWISE = {
  total: { totals: "keep" },
  "maybe-total": { totals: "drop" },
  beside: { beside: "joined" },
  coded: { coded_dates: false },
  decimal: { decimal: "," },
};
const canUndo = (what: string): what is keyof typeof OTHERWISE => what in OTHERWISE;

const en = {
  reading: "Reading…",
  size: (rows: string, columns: number) =>
    `${rows} ${rows === "1" ? "row" : "rows"}, ${columns} ${columns === 1 ? "column" : "columns"}`,
  remarks: (count: number) => `${count} ${count === 1 ? "note" : "notes"}`,
  unreadable: (name: string) => `${name} cannot be read.`,
  question: ({ value, column }: Unclear) => `What does ${value} mean in “${column}”?`,
  spelling: "If the letters are wrong, pick the right spelling",
  otherwise: {
    total: "Keep them",
    "maybe-total": "Leave it out",
    beside: "Read as one table",
    coded: "Keep the numbers",
    decimal: "It marks thousands",
  },
  /** The server's own sentences are in English. */
  notes: {} as Record<string, (note: Note) => string>,
};
const ko: typeof en = {
  reading: "읽는 중…",
  size: (rows, columns) => `${rows}행 × ${columns}열`,
  remarks: (count) => `참고 ${count}건`,
  unreadable: (name) => `${name} 파일을 읽을 수 없습니다.`,
  question: ({ value, column }) => `“${column}” 열의 ${value} 값은 어느 쪽인가요?`,
  spelling: "글자가 깨졌다면 맞는 표기를 고르세요",
  otherwise: {
    total: "남기기",
    "maybe-total": "빼기",
    beside: "한 표로 읽기",
    coded: "숫자로 두기",
    decimal: "천 단위 구분으로 읽기",
  },
  notes: {
    above: ({ text }) => `표 위의 내용을 뺐습니다: ${text}`,
    below: ({ text }) => `표 아래의 내용을 뺐습니다: ${text}`,
    total: ({ where, text }) => `다른 행의 합계여서 뺐습니다(${where}행): ${text}`,
    "maybe-total": ({ where, text }) => `합계인가요? 그렇다면 더할 때 중복됩니다(${where}행): ${text}`,
    groups: () => "피벗 테이블 형태여서 각 행에 그룹 이름을 붙였습니다.",
    beside: () => "나란히 놓인 표를 따로 읽었습니다.",
    marks: ({ where, text }) => `“${where}” 열의 숫자에서 각주 표시를 뗐습니다: ${text}`,
    dollar: ({ where }) => `“${where}” 열의 $ 기호는 미국 달러로 봅니다.`,
    decimal: ({ where, text }) => `“${where}” 열의 ${text} 값에서 점을 소수점으로 읽었습니다.`,
    coded: ({ where, text }) => `“${where}” 열의 숫자를 날짜로 읽었습니다: ${text}`,
    section: ({ where, text }) => `“${where}” 열의 날짜 사이에 있는 글줄을 뺐습니다: ${text}`,
    sparse: ({ where }) => `“${where}” 열은 대부분 비어 있습니다. 위의 값으로 채우지 않았습니다.`,
    parents: ({ text }) =>
      `다른 행의 합계이거나 같은 합계를 달리 나눈 행이 있어서, 모든 행을 더하면 중복됩니다: ${text}`,
    repeated: () => "반복되는 머리글을 뺐습니다.",
    "no-header": () => "머리글을 찾지 못해 열에 번호를 붙였습니다. 첫 행이 머리글일 수도 있습니다.",
    "first-row": ({ text }) => `이 행을 머리글로 읽었지만 데이터일 수도 있습니다: ${text}`,
    headings: ({ text }) => `머리글이 불완전하거나 열과 어긋났을 수 있습니다. 이 부분을 확인하세요: ${text}`,
    merged: () => "병합된 셀을 같은 값으로 채웠습니다.",
    sheet: ({ where }) => `“${where}” 시트는 숨겨져 있거나 표가 없어서 뺐습니다.`,
    blank: ({ where, text }) => `“${where}” 열의 ${text} 표시는 빈 값으로 봅니다.`,
    text: ({ where, text }) => `“${where}” 열은 ${text} 때문에 텍스트로 읽습니다.`,
    dates: ({ where, text }) => `“${where}” 열의 날짜는 이렇게 읽습니다: ${text}`,
    utc: ({ where }) => `“${where}” 열은 시간대가 여럿이어서 UTC로 나타냅니다.`,
    encoding: ({ text }) => `${text} 인코딩으로 읽었습니다.`,
    short: ({ text }) => `마지막 줄이 완전하지 않아 파일이 잘렸을 수 있습니다: ${text}`,
  },
};
const t = { en, ko }[language];

const readingOf = (part: Part) => (part.metadata as { reading?: Reading })?.reading ?? {};

/** One of the things that an unclear value could mean, spelled so that it can mean nothing else. */
const spelled = ({ key }: Unclear, value: string) =>
  key === "dates"
    ? new Date(value).toLocaleDateString(navigator.language, { dateStyle: "long", timeZone: "UTC" })
    : String(Number(value));

type Props = { part: Part; onSettle: (settled: Part) => void; onlyQuestions?: boolean };

export function FilePreview({ part, onSettle, onlyQuestions }: Props) {
  const { request } = useContext(Surroundings).server;
  /** Null if the server gave none. The file can still be sent, and the turn then says what is wrong. */
  const [preview, setPreview] = useState<Preview | null>();
  useEffect(() => {
    if (part.type !== "document") return;
    let wanted = true;
    setPreview(undefined);
    request("POST", "files/preview", { filename: nameOf(part), data: part.source.value, reading: readingOf(part) })
      .then((response) => response.json())
      .catch(() => null)
      .then((found) => wanted && setPreview(found));
    return () => {
      wanted = false;
    };
  }, [part.type === "document" && part.source.value, nameOf(part), JSON.stringify(readingOf(part))]);

  const unclear = preview?.unclear;
  if (part.type !== "document" || preview === null || (onlyQuestions && !unclear)) return null;
  const settle = (reading: Reading) =>
    onSettle({ ...part, metadata: { filename: nameOf(part), reading: { ...readingOf(part), ...reading } } });
  return (
    <div class="file-preview" aria-live="polite">
      {!preview && <p class="muted">{t.reading}</p>}
      {unclear && (
        <fieldset>
          <legend>{t.question(unclear)}</legend>
          {Object.entries(unclear.readings).map(([answer, value]) => (
            <button key={answer} type="button" onClick={() => settle({ [unclear.key]: answer })}>
              {spelled(unclear, value)}
            </button>
          ))}
        </fieldset>
      )}
      {preview?.error && !unclear && (
        <p class="unreadable">
          {language === "en" ? preview.error : `${t.unreadable(nameOf(part))} (${preview.error})`}
        </p>
      )}
      {preview?.document && (
        <>
          <p class="muted first-words">{preview.document.opening}</p>
          {preview.document.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </>
      )}
      {preview?.tables.map((table, place) => (
        <TablePreview key={table.name} table={table} open={place === 0 && table.notes.length > 0} settle={settle} />
      ))}
      {preview?.encodings && (
        <select aria-label={t.spelling} onChange={({ currentTarget }) => settle({ encoding: currentTarget.value })}>
          <option hidden>{t.spelling}</option>
          {Object.entries(preview.encodings).map(([name, words]) => (
            <option key={name} value={name}>{`${words} (${name})`}</option>
          ))}
        </select>
      )}
    </div>
  );
}

function TablePreview({ table, open, settle }: { table: Table; open: boolean; settle: (reading: Reading) => void }) {
  const about = [t.size(table.count.toLocaleString(), table.width)];
  if (table.notes.length) about.push(t.remarks(table.notes.length));
  return (
    <details open={open}>
      <summary>
        {table.name} <span class="muted">{about.join(" · ")}</span>
      </summary>
      <ul>
        {table.notes.map(({ what, sentence }, place, notes) => (
          <li key={place}>
            {t.notes[what]?.(notes[place]) ?? sentence}
            {canUndo(what) && (
              <button type="button" onClick={() => settle(OTHERWISE[what])}>
                {t.otherwise[what]}
              </button>
            )}
          </li>
        ))}
      </ul>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled with the keyboard */}
      <section class="rows" tabIndex={0} aria-label={table.name}>
        <table>
          <thead>
            <tr>
              {table.columns.map(({ name, kind }) => (
                <th key={name} class={kind}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map((row, place) => (
              <tr key={place}>
                {row.map((cell, at) => (
                  <td key={at} class={table.columns[at].kind}>
                    {String(cell ?? "")}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </details>
  );
}
