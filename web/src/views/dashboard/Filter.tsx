/** One filter: a button that says where it is set, over a list of values or the two ends of a range. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { FieldView } from "../../generated/views";
import { Icon } from "../../runtime/card";
import type { Cell } from "../../runtime/format";
import { t } from "../../runtime/session";
import type { Narrowing } from "./narrowing";
import { described, label } from "./words";

const PANEL_WIDTH = 260;
const SEARCHED_FROM = 9;

type Props = { field: FieldView; narrowing: Narrowing };

export function Filter({ field, narrowing }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [left, setLeft] = useState<number>();
  const isOpen = left !== undefined;
  const choice = narrowing.wanted[field.key];
  useEffect(() => {
    const element = box.current as HTMLElement;
    const onOutside = (event: Event) => element.contains(event.target as Node) || setLeft(undefined);
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      setLeft(undefined);
      element.querySelector("button")?.focus();
    };
    const ending = new AbortController();
    if (isOpen) {
      for (const type of ["pointerdown", "focusin"]) addEventListener(type, onOutside, ending);
      addEventListener("keydown", onKey, ending);
    }
    return () => ending.abort();
  }, [isOpen]);
  const toggle = () => {
    const { offsetLeft, parentElement } = box.current as HTMLElement;
    setLeft(isOpen ? undefined : Math.max(0, Math.min(offsetLeft, (parentElement?.clientWidth ?? 0) - PANEL_WIDTH)));
  };
  const showAll = () => {
    narrowing.choose(field.key);
    setLeft(undefined);
    box.current?.querySelector("button")?.focus();
  };
  const isUsable = !narrowing.isOffline || field.options.some((one) => narrowing.offers(field.key, one));
  return (
    <div ref={box} class="dash-filter">
      <button
        type="button"
        class={choice ? "button set" : "button"}
        aria-expanded={isOpen}
        disabled={!isUsable}
        onClick={toggle}
      >
        <span class="of">{field.label}</span>{" "}
        <span class="is">{choice ? described(field, choice) : t({ en: "All", ko: "전체" })}</span>
        <Icon path="m4.5 6.5 3.5 3.5 3.5-3.5" />
      </button>
      {isOpen && (
        <fieldset
          class="dash-panel unprinted"
          aria-label={field.label}
          style={{ left: `${left}px`, width: `${PANEL_WIDTH}px` }}
        >
          {field.kind === "values" ? (
            <Values field={field} narrowing={narrowing} />
          ) : (
            <Range field={field} narrowing={narrowing} />
          )}
          <button type="button" class="dash-link" onClick={showAll}>
            {t({ en: "Show all", ko: "전체 보기" })}
          </button>
        </fieldset>
      )}
    </div>
  );
}

function Values({ field, narrowing }: Props) {
  const [search, setSearch] = useState("");
  const chosen = narrowing.wanted[field.key]?.values ?? [];
  const found = [...new Set([...field.options, ...chosen])].filter((one) =>
    label(one).toLowerCase().includes(search.trim().toLowerCase()),
  );
  // A value too rare to be listed can still be typed.
  if (field.has_more && search.trim() && !found.map(String).includes(search.trim())) found.push(search.trim());
  const toggle = (value: Cell) => {
    const others = chosen.filter((one) => one !== value);
    const values = others.length < chosen.length ? others : narrowing.isOffline ? [value] : [...chosen, value];
    narrowing.choose(field.key, values.length > 0 ? { values } : undefined);
  };
  const hint = t({ en: "Search", ko: "검색" });
  const count = field.options.length;
  return (
    <>
      {count >= SEARCHED_FROM && (
        <input
          type="search"
          aria-label={hint}
          placeholder={hint}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div class="dash-options">
        {found.map((value) => (
          <label key={JSON.stringify(value)}>
            <input
              type="checkbox"
              checked={chosen.includes(value)}
              disabled={!narrowing.offers(field.key, value)}
              onChange={() => toggle(value)}
            />
            {label(value)}
          </label>
        ))}
      </div>
      {field.has_more && (
        <p class="dash-note">
          {t({
            en: `The ${count} commonest. Type any other in full.`,
            ko: `많은 순 ${count}개입니다. 다른 값은 직접 입력하세요.`,
          })}
        </p>
      )}
    </>
  );
}

function Range({ field, narrowing }: Props) {
  const choice = narrowing.wanted[field.key] ?? {};
  const isDate = field.kind === "date";
  const set = (end: "low" | "high", input: HTMLInputElement) => {
    if (input.validity.badInput || (isDate && input.value && !/^[1-9]\d{3}-/.test(input.value))) return; // half typed
    const next = { ...choice, [end]: input.value === "" ? undefined : isDate ? input.value : input.valueAsNumber };
    narrowing.choose(field.key, next.low === undefined && next.high === undefined ? undefined : next);
  };
  const names = { low: t({ en: "From", ko: "시작" }), high: t({ en: "To", ko: "끝" }) };
  return (
    <>
      {(["low", "high"] as const).map((end) => (
        <label key={end} class="dash-end">
          {names[end]}
          <input
            type={isDate ? "date" : "number"}
            step={isDate ? 1 : "any"}
            min={isDate ? String(field.low) : undefined}
            max={isDate ? String(field.high) : undefined}
            placeholder={String(field[end] ?? "")}
            defaultValue={String(choice[end] ?? "")}
            onChange={(event) => set(end, event.currentTarget)}
          />
        </label>
      ))}
      {(choice.low ?? Number.NaN) > (choice.high ?? Number.NaN) && (
        <p class="dash-note" role="alert">
          {t({ en: "From is past To, so no rows match.", ko: "시작이 끝보다 커서 해당하는 행이 없습니다." })}
        </p>
      )}
      {field.low !== null && (
        <p class="dash-note">
          {t({ en: "In the data", ko: "데이터 범위" })}: {described(field, { low: field.low, high: field.high })}
        </p>
      )}
    </>
  );
}
