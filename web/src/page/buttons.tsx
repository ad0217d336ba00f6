/** Icons, and the small buttons that are made of them. */

import { Check, Copy, type IconNode } from "lucide";
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "./text";

export function Icon({ of }: { of: IconNode }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

type IconButtonProps = {
  icon: IconNode;
  label: string;
  onClick(event: { currentTarget: HTMLElement }): void;
  class?: string;
  disabled?: boolean;
};

export function IconButton({ icon, label, class: more = "", ...rest }: IconButtonProps) {
  return (
    <button type="button" class={`quiet ${more}`} aria-label={label} title={label} {...rest}>
      <Icon of={icon} />
    </button>
  );
}

async function copy(coming: Promise<string>) {
  // Safari allows a write only during the click, so it is handed the text that is still to come.
  const blob = coming.then((text) => new Blob([text], { type: "text/plain" }));
  if (isSecureContext) return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const text = await coming;
  // A team's server on plain HTTP has no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

/** Whether something has just been copied, and the function that copies. */
export function useCopying() {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  return [copied, (text: string | Promise<string>) => copy(Promise.resolve(text)).then(() => setCopied(true))] as const;
}

export function CopyButton({ text }: { text: string | (() => Promise<string>) }) {
  const [copied, start] = useCopying();
  const press = () => start(typeof text === "string" ? text : text());
  return (
    <IconButton class="revealed" icon={copied ? Check : Copy} label={copied ? t.copied : t.copy} onClick={press} />
  );
}
