/** The numbered list beside the map. It follows the pins. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { MapPin } from "../../generated/views";
import { openLink } from "../../runtime/actions";
import { format } from "../../runtime/format";
import { t } from "../../runtime/session";
import { arrived, ask, useArrivals } from "./pictures";

export const distance = (km: number) => format(km, "km", km < 10 ? 1 : 0);

/** A frame cannot follow a link, so its host does. */
export function Link({ url, children }: { url: string; children: ComponentChildren }) {
  const follow = (event: Event) => {
    event.preventDefault();
    openLink(url);
  };
  return (
    <a href={url} onClick={follow}>
      {children}
    </a>
  );
}

function Photo({ name, lat, lon }: MapPin) {
  const wanted = { type: "photo" as const, name: name.slice(0, 100), lat, lon };
  useArrivals();
  useEffect(() => ask(wanted), []);
  const photo = arrived(wanted);
  if (photo === undefined) return <figure class="skeleton" />;
  if (photo === false)
    return <p class="missing">{t({ en: "The photo could not be loaded", ko: "사진을 불러오지 못했습니다" })}</p>;
  if (photo === null) return <p class="missing">{t({ en: "No photo found", ko: "사진을 찾지 못했습니다" })}</p>;
  return (
    <figure>
      <img src={photo.element.src} alt={name} />
      <figcaption>
        <Link url={photo.link ?? ""}>{[photo.credit, "Wikimedia"].filter(Boolean).join(" · ")}</Link>
      </figcaption>
    </figure>
  );
}

type Props = { pins: MapPin[]; route: boolean; current: number | null; photos: boolean; seek(stop: number): void };

export function Stops({ pins, route, current, photos, seek }: Props) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    // Not scrollIntoView, which would move the chat as well.
    const [box, item] = [list.current as HTMLElement, list.current?.children[current ?? -1] as HTMLElement | undefined];
    if (item)
      box.scrollTop = Math.min(
        item.offsetTop,
        Math.max(box.scrollTop, item.offsetTop + item.offsetHeight - box.clientHeight),
      );
  }, [current]);
  return (
    <ol ref={list} class="stops">
      {pins.map((pin, index) => (
        <li key={index}>
          <button type="button" class="stop" aria-current={index === current} onClick={() => seek(index)}>
            <span class={pin.confirmed ? "number" : "number unconfirmed"}>{index + 1}</span>
            <b>{pin.name}</b>
            <span class="km">{index > 0 && `${route ? "+" : ""}${distance(pin.km)}`}</span>
            <span class="note">
              {pin.note}
              {!pin.confirmed && (
                <span
                  class="badge"
                  title={t({
                    en: "No town of this name is known here",
                    ko: "지명 사전에서 위치를 확인하지 못했습니다",
                  })}
                >
                  {t({ en: "not confirmed", ko: "위치 미확인" })}
                </span>
              )}
            </span>
          </button>
          {photos && index === (current ?? 0) && <Photo {...pin} />}
        </li>
      ))}
    </ol>
  );
}
