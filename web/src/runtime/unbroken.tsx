/** A line may break between a minus and a currency's sign, and the amount would then read as positive. */
const NEGATIVE_MONEY = /((?<!\w)[-−+][^\s\d-]{1,4}\u00a0?\d)/;

export const unbroken = (text: string) =>
  text.split(NEGATIVE_MONEY).map((part, at) =>
    at % 2 ? (
      <span key={at} style={{ whiteSpace: "nowrap" }}>
        {part}
      </span>
    ) : (
      part
    ),
  );
