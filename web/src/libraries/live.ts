import type { Answer, Figure, States } from "../live/answer";
import { texts } from "../live/figures";
import { session } from "../runtime/session";

const library = (figures: Figure[], { language, models }: Answer, states: States) => {
  session.language = language;
  return texts(figures, models, states);
};

export type Live = typeof library;
Object.assign(window, { touchable_live: library });
