/**
 * The incomplete gamma and beta functions, from which most distributions follow. Each gives both tails, and works out the
 * smaller one directly, so a p-value of 1e-200 keeps its digits.
 */
import { fail, need } from "./values";

/** The chance of a value or less, and of more. */
export type Tails = [below: number, above: number];

const MOST_TERMS = 200_000;
const LARGEST = 1e150;

/** What Stirling's formula leaves out of the logarithm of n factorial. */
function stirlingRest(n: number): number {
  if (n < 16) return stirlingRest(n + 1) + (n + 0.5) * Math.log1p(1 / n) - 1;
  const square = n * n;
  return (1 / 12 - (1 / 360 - (1 / 1260 - (1 / 1680 - 1 / 1188 / square) / square) / square) / square) / n;
}

export const logGamma = (x: number) => stirlingRest(x) + (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2;

/** The logarithm of mean^count e^-mean / count!, in Loader's form, in which no large terms cancel. */
export function logPoisson(count: number, mean: number): number {
  if (count === 0) return -mean;
  const gap = mean - count;
  const ratio = Math.abs(gap) < count / 2 ? Math.log1p(gap / count) : Math.log(mean) - Math.log(count);
  return count * ratio - gap - stirlingRest(count) - Math.log(2 * Math.PI * count) / 2;
}

/** The logarithm of the chance of `a` successes and `b` failures, whose chances are `x` and `y`. */
export const logBinomial = (a: number, b: number, x: number, y: number) =>
  logPoisson(a, (a + b) * x) + logPoisson(b, (a + b) * y) - logPoisson(a + b, a + b);

/** first + a1/(b1 + a2/(b2 + …)), by Lentz's method. */
function fraction(first: number, term: (at: number) => [a: number, b: number]): number {
  let [value, upper, lower] = [first, first, 0];
  for (let at = 1; at < MOST_TERMS; at++) {
    const [a, b] = term(at);
    [upper, lower] = [b + a / upper, 1 / (b + a * lower)];
    value *= upper * lower;
    if (!(Math.abs(upper * lower - 1) > 4e-16)) return value;
  }
  return fail("#NUM!");
}

export function gammaTails(shape: number, x: number): Tails {
  const front = Math.exp(logPoisson(shape, x));
  if (x > shape + 1) {
    const above = (shape * front) / fraction(x + 1 - shape, (at) => [at * (shape - at), x + 1 - shape + 2 * at]);
    return [1 - above, above];
  }
  let sum = 1;
  for (let at = 1, term = 1; term > sum * 1e-17 && need(at < MOST_TERMS); at++) {
    term *= x / (shape + at);
    sum += term;
  }
  return [front * sum, 1 - front * sum];
}

/** `y` is 1 - x, which the caller may know more exactly. The fraction is DiDonato and Morris's. */
export function betaTails(a: number, b: number, x: number, y = 1 - x): Tails {
  if (x * (b + 1) > y * (a + 1)) return betaTails(b, a, y, x).reverse() as Tails;
  const lead = a * y - b * x + 1;
  const rest = fraction((a * lead) / (a + 1), (at) => {
    const [part, under] = [at * (b - at) * x, a + 2 * at - 1];
    const numerator = ((a + at - 1) * (a + b + at - 1) * part * x) / (under * under);
    return [numerator, at + part / under + ((a + at) * (lead + at * (1 + y))) / (under + 2)];
  });
  const below = Math.exp(logBinomial(a, b, x, y) + Math.log((a * b) / (a + b) / rest));
  return [below, 1 - below];
}

/** The positive value at which one `side` of the tails is this share. It halves the range of the value's exponent. */
export function inverse(tails: (x: number) => Tails, share: number, side: number): number {
  need(share >= 0 && share <= 1 && share !== 1 - side);
  if (share > 0.5) return inverse(tails, 1 - share, 1 - side);
  const isPast = (x: number) => (side ? tails(x)[1] <= share : tails(x)[0] >= share);
  let [low, high] = [1e-300, LARGEST];
  if (isPast(low)) return 0;
  need(isPast(high));
  for (let step = 0; step < 64; step++) {
    const middle = Math.sqrt(low) * Math.sqrt(high);
    [low, high] = isPast(middle) ? [low, middle] : [middle, high];
  }
  return high;
}
