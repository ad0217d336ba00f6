/** The map's card: the map, its list, and the trip player. */
import { useEffect, useState } from "preact/hooks";
import type { MapView } from "../../generated/views";
import { Card } from "../../runtime/card";
import { format } from "../../runtime/format";
import { type Drafted, mount } from "../../runtime/mount";
import { keep, session, t } from "../../runtime/session";
import { ARROWS, everyFrame, PlayButton, reducedMotion, Tool } from "../../runtime/stage";
import { forgetFailures, offer } from "./pictures";
import { Stage } from "./Stage";
import { distance, Link, Stops } from "./Stops";
import "../../runtime/controls.css";
import "./map.css";

const SECONDS_PER_LEG = 1.4;

/** Where the trip stands, counted in legs. It is null until someone plays it or picks a stop. */
function useTrip(legs: number) {
  const [position, setPosition] = useState((session.state.stop ?? null) as number | null);
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (!playing && position !== (session.state.stop ?? null)) keep("stop", position);
  }, [playing, position]);
  useEffect(() => {
    if (playing)
      return everyFrame((seconds) =>
        setPosition((before) => Math.min(legs, (before ?? 0) + seconds / SECONDS_PER_LEG)),
      );
  }, [playing]);
  useEffect(() => {
    if (position === legs) setPlaying(false);
  }, [position]);
  const go = (to: number, play: boolean) => {
    setPosition(to);
    setPlaying(play);
  };
  return {
    position: playing && position !== null && reducedMotion() ? Math.floor(position) : position,
    playing,
    seek: (to: number) => go(to, false),
    replay: () => go(0, true),
    toggle: () => go(position === legs ? 0 : (position ?? 0), !playing),
  };
}

function Player({ view, trip }: { view: MapView; trip: ReturnType<typeof useTrip> }) {
  const [at, legs] = [trip.position ?? 0, view.legs.length];
  const gone = view.pins.reduce((sum, { km }, stop) => sum + km * Math.max(0, Math.min(1, at - stop + 1)), 0);
  return (
    <div class="player">
      <PlayButton playing={trip.playing} onClick={trip.toggle} />
      <Tool label={t({ en: "Replay", ko: "처음부터" })} path="M3 3v3h3M3.3 6A5 5 0 1 1 3 9" onClick={trip.replay} />
      <div class="control slider">
        <input
          type="range"
          aria-label={t({ en: "Progress of the trip", ko: "여행 진행 위치" })}
          aria-valuetext={view.pins[Math.floor(at)].name}
          max={legs}
          step="any"
          value={at}
          style={{ "--filled": at / legs }}
          onInput={({ currentTarget }) => trip.seek(currentTarget.valueAsNumber)}
          onKeyDown={(event) => {
            const [right = 0, down = 0] = ARROWS[event.key] ?? [];
            if (right === down) return;
            event.preventDefault();
            trip.seek(Math.max(0, Math.min(legs, right > down ? Math.floor(at) + 1 : Math.ceil(at) - 1)));
          }}
        />
      </div>
      <p>
        <span class="gone">{`${format(gone, "", view.km < 10 ? 1 : 0)} / `}</span>
        <b>{distance(view.km)}</b>
      </p>
    </div>
  );
}

function MapCard({ widget }: { widget: MapView }) {
  const { title, pins, legs } = widget;
  const trip = useTrip(legs.length);
  const [streets, setStreets] = useState(offer.automatic);
  const [photos, setPhotos] = useState(offer.automatic);
  const layer = (label: string, hint: string, on: boolean, set: (on: boolean) => void) => (
    <button
      type="button"
      class="button"
      aria-pressed={on}
      title={hint}
      onClick={() => {
        forgetFailures();
        set(!on);
      }}
    >
      {label}
    </button>
  );
  const footer = (
    <>
      <span>
        {legs.length > 0
          ? t({
              en: "Straight lines: an illustration, not a verified way to drive.",
              ko: "직선으로 이은 예시이며, 검증된 운전 경로가 아닙니다.",
            })
          : pins.length > 1 &&
            t({ en: "Distances are straight lines from place 1.", ko: "거리는 1번 장소에서 잰 직선거리입니다." })}
      </span>
      <small class="push">
        Natural Earth · <Link url="https://www.geonames.org/">GeoNames</Link> (CC BY 4.0)
      </small>
    </>
  );
  return (
    <Card title={title} footer={footer}>
      <div class="atlas">
        <Stage view={widget} position={trip.position} streets={streets} seek={trip.seek}>
          {offer.made && (
            <div class="layers">
              {layer(
                t({ en: "Streets", ko: "도로" }),
                t({ en: "Loads from OpenStreetMap", ko: "OpenStreetMap에서 불러옵니다" }),
                streets,
                setStreets,
              )}
              {layer(
                t({ en: "Photos", ko: "사진" }),
                t({ en: "Loads from Wikimedia", ko: "Wikimedia에서 불러옵니다" }),
                photos,
                setPhotos,
              )}
            </div>
          )}
          {streets && (
            <p class="attribution">
              © <Link url="https://www.openstreetmap.org/copyright">OpenStreetMap</Link> contributors
            </p>
          )}
        </Stage>
        <Stops
          pins={pins}
          route={legs.length > 0}
          current={trip.position === null ? null : Math.floor(trip.position)}
          photos={photos}
          seek={trip.seek}
        />
      </div>
      {legs.length > 0 && <Player view={widget} trip={trip} />}
    </Card>
  );
}

function Draft({ draft }: { draft: Drafted<{ places: { name: string; note: string }[] }> }) {
  return (
    <Card title={draft.title} draft>
      <div class="atlas">
        <div class="stage skeleton" />
        <ol class="stops">
          {draft.places?.map(({ name, note }, index) => (
            <li key={index} class="stop">
              <span class="number unconfirmed">{index + 1}</span>
              <b>{name}</b>
              <span class="note">{note}</span>
            </li>
          ))}
        </ol>
      </div>
    </Card>
  );
}

mount(MapCard, Draft);
