/** A spreadsheet's tests, each of which gives a p-value. */
import { below, fTails, tTails } from "./distributions";
import { paired } from "./lists";
import { gammaTails } from "./special";
import { average, sum, variance } from "./trend";
import { divide, need, numbers, type Value } from "./values";

/** The square of a mean's standard error. */
const errorOf = (values: number[]) => variance(values, 1) / values.length;
const bothTails = (gap: number, error: number, freedom: number) => tTails(divide(gap, Math.sqrt(error)), freedom)[1];

const ofPairs = paired((xs, ys) => {
  const gaps = xs.map((x, row) => x - ys[row]);
  return bothTails(average(gaps), errorOf(gaps), gaps.length - 1);
});

function ofSamples(xs: number[], ys: number[], isPooled: boolean): number {
  const [gap, m, n] = [average(xs) - average(ys), xs.length, ys.length];
  const [a, b] = [errorOf(xs), errorOf(ys)];
  if (!isPooled) return bothTails(gap, a + b, (a + b) ** 2 / (a ** 2 / (m - 1) + b ** 2 / (n - 1)));
  return bothTails(gap, ((a * m * (m - 1) + b * n * (n - 1)) / (m + n - 2)) * (1 / m + 1 / n), m + n - 2);
}

export const TESTS: Record<string, (...args: Value[]) => unknown> = {
  "T.TEST": (xs, ys, ...options) => {
    const [tails, type] = numbers(options).map(Math.trunc);
    need([1, 2].includes(tails) && [1, 2, 3].includes(type));
    return ((type === 1 ? ofPairs(xs, ys) : ofSamples(numbers([xs]), numbers([ys]), type === 2)) * tails) / 2;
  },
  "F.TEST": (...lists) => {
    const [xs, ys] = lists.map((cells) => numbers([cells]));
    const ratio = divide(1, divide(variance(ys, 1), variance(xs, 1)));
    return 2 * Math.min(...fTails(ratio, xs.length - 1, ys.length - 1));
  },
  "Z.TEST": (cells, ...options) => {
    const values = numbers([cells]);
    const [mean, spread = Math.sqrt(variance(values, 1))] = numbers(options);
    return need(spread >= 0) && below(divide(mean - average(values), spread / Math.sqrt(values.length)));
  },
  "CHISQ.TEST": paired((actual, expected) => {
    need(actual.length > 1 && expected.every((count) => count >= 0));
    const distance = sum(actual.map((count, row) => divide((count - expected[row]) ** 2, expected[row])));
    return gammaTails((actual.length - 1) / 2, distance / 2)[1];
  }),
};
