// A component of the app's own. With `[components.plan_cards]` in touchable.toml, it is given checked rows.
import { z } from "zod";

const cell = z.object({ value: z.unknown(), text: z.string() });
const content = z.object({
  title: z.string(),
  source: z.string(),
  rows: z.array(z.object({ name: cell, price: cell })),
});
const card = { flex: "1 0 9em", padding: 16, border: "1px solid #ccc", borderRadius: 12, cursor: "pointer" };

export const planCards = (ask: (text: string) => unknown) => ({
  activityType: "plan_cards",
  content,
  render: ({ content: { title, source, rows } }: { content: z.infer<typeof content> }) => (
    <section aria-label={title} style={{ display: "flex", flexWrap: "wrap", gap: 12, margin: "12px 0" }}>
      {rows.map(({ name, price }) => (
        <button type="button" key={name.text} style={card} onClick={() => ask(`Tell me about ${name.text}.`)}>
          {name.text} <b>{price.text}</b>
        </button>
      ))}
      <small style={{ flexBasis: "100%" }}>{source}</small>
    </section>
  ),
});
