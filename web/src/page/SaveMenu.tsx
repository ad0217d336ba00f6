/** The button that saves an answer or a thread, and its list of formats. */

import { Download } from "lucide";
import { useRef } from "preact/hooks";
import { IconButton } from "./buttons";
import { t } from "./text";

export type Format = keyof typeof t.formats;

export function SaveMenu({ onPick, ...button }: { label: string; class?: string; onPick(format: Format): void }) {
  const menu = useRef<HTMLDivElement>(null);

  /** It stands under its button, as far as the window has room. */
  function open({ currentTarget }: { currentTarget: HTMLElement }) {
    const [list, { left, bottom }] = [menu.current as HTMLElement, currentTarget.getBoundingClientRect()];
    list.showPopover();
    list.style.left = `${Math.min(left, innerWidth - list.offsetWidth - 8)}px`;
    list.style.top = `${Math.min(bottom + 4, innerHeight - list.offsetHeight - 8)}px`;
    list.querySelector("button")?.focus();
  }

  function pick(format: Format) {
    menu.current?.hidePopover();
    onPick(format);
  }

  return (
    <>
      <IconButton icon={Download} onClick={open} {...button} />
      <div class="saves" popover="auto" ref={menu}>
        {Object.entries(t.formats).map(([format, name]) => (
          <button type="button" key={format} onClick={() => pick(format as Format)}>
            {name} (.{format})
          </button>
        ))}
      </div>
    </>
  );
}
