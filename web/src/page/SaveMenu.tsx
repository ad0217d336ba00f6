/** The button that saves an answer or a thread, and its list of formats. */

import { Download } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./buttons";
import { t } from "./text";

export type Format = keyof typeof t.formats;

export function SaveMenu({ onPick, ...button }: { label: string; class?: string; onPick(format: Format): void }) {
  const menu = useRef<HTMLDivElement>(null);
  const [pressed, setPressed] = useState<DOMRect>();

  // It stands under its button, as far as the window has room.
  useLayoutEffect(() => {
    const list = menu.current;
    if (!list || !pressed) return;
    list.showPopover();
    list.style.left = `${Math.min(pressed.left, innerWidth - list.offsetWidth - 8)}px`;
    list.style.top = `${Math.min(pressed.bottom + 4, innerHeight - list.offsetHeight - 8)}px`;
    list.querySelector("button")?.focus();
  }, [pressed]);

  function pick(format: Format) {
    menu.current?.hidePopover();
    onPick(format);
  }

  const forget = () => menu.current?.matches(":popover-open") || setPressed(undefined);
  return (
    <>
      <IconButton
        icon={Download}
        onClick={(event) => setPressed(event.currentTarget.getBoundingClientRect())}
        {...button}
      />
      {pressed && (
        <div class="saves" popover="auto" ref={menu} onToggle={forget}>
          {Object.entries(t.formats).map(([format, name]) => (
            <button type="button" key={format} onClick={() => pick(format as Format)}>
              {name} (.{format})
            </button>
          ))}
        </div>
      )}
    </>
  );
}
