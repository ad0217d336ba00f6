/** An empty thread: a greeting and starter cards, which ask the real agent. */

import {
  Calculator,
  ChartLine,
  ChartPie,
  GraduationCap,
  type IconNode,
  MapPinned,
  MessageCircle,
  Plane,
  Scale,
  Workflow,
} from "lucide";
import { useContext } from "preact/hooks";
import type { Config, Starter } from "./api";
import { Icon } from "./buttons";
import builtIn from "./starters.json";
import { Surroundings } from "./surroundings";
import { language, t } from "./text";
import type { Thread } from "./thread";

const ICONS: Record<string, IconNode> = {
  growth: ChartLine,
  lesson: GraduationCap,
  map: MapPinned,
  plane: Plane,
  process: Workflow,
  scales: Scale,
  shares: ChartPie,
  sum: Calculator,
};

/** The team's cards for the page's language, or else ours: with no model, ones that the rules can answer. */
function cardsOf({ starters, model }: Config): (Starter & { icon?: IconNode })[] {
  const own = starters?.filter((card) => (card.language ?? language) === language);
  const wantsNone = starters?.length === 0;
  if (own && (own.length || wantsNone)) return own;
  const ours = model.offer ? builtIn.withRules : builtIn.withModel;
  return ours.map((card) => ({ ...card[language], icon: ICONS[card.icon] }));
}

export function Welcome({ thread }: { thread: Thread }) {
  const cards = cardsOf(useContext(Surroundings).config);
  return (
    <div class="welcome">
      <div>
        <h2>{t.greeting}</h2>
        <p>{t.tagline}</p>
        <ul>
          {cards.map(({ icon = MessageCircle, title, prompt }) => (
            <li key={title}>
              <button type="button" onClick={() => thread.ask(prompt)}>
                <Icon of={icon} />
                <b>{title}</b>
                {prompt !== title && <span>{prompt}</span>}
              </button>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
