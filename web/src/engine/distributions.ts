/** Distributions that keep their digits far into the lower tail, where formulajs gives 0 or overflows. */
import * as library from "@formulajs/formulajs";
import { type Numeric, need } from "./values";

const TAIL = -3;
const NEGLIGIBLE = 1e-17;
const MOST_EVENTS = 1e7;

const density = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** The share below a `z` in the tail, over the density there: Laplace's continued fraction. */
function tailRatio(z: number): number {
  let rest = -z;
  for (let depth = 60; depth > 0; depth--) rest = -z + depth / rest;
  return 1 / rest;
}

const below = (z: number) => (z < TAIL ? density(z) * tailRatio(z) : Number(library.NORM.S.DIST(z, true)));

/** In a tail, Newton's method on the logarithm mends the library's answer. */
function quantile(share: number): number {
  need(share > 0 && share < 1);
  if (share > 0.5) return -quantile(1 - share);
  let z = Number(library.NORM.S.INV(share));
  for (let step = 0; step < 4 && z < TAIL; step++)
    z -= ((-z * z) / 2 + Math.log(tailRatio(z) / Math.sqrt(2 * Math.PI)) - Math.log(share)) * tailRatio(z);
  return z;
}

const logFactorial = (count: number) => (count < 2 ? 0 : Number(library.GAMMALN(count + 1)));
const logPower = (base: number, exponent: number) => exponent && exponent * Math.log(base);

/** The chance of `count` or fewer. It sums away from the mean, so the terms soon vanish. */
function upTo(chance: (count: number) => number, count: number, mean: number, most: number): number {
  const step = count < mean ? -1 : 1;
  let sum = 0;
  for (let at = step < 0 ? count : count + 1; at >= 0 && at <= most; at += step) {
    const term = chance(at);
    sum += term;
    if (term <= sum * NEGLIGIBLE) break;
  }
  return step < 0 ? sum : 1 - sum;
}

function binomial(successes: number, trials: number, share: number, cumulative: number): number {
  const [k, n] = [Math.trunc(successes), Math.trunc(trials)];
  need(k >= 0 && k <= n && n <= MOST_EVENTS && share >= 0 && share <= 1);
  const ways = (at: number) => logFactorial(n) - logFactorial(at) - logFactorial(n - at);
  const chance = (at: number) => Math.exp(ways(at) + logPower(share, at) + logPower(1 - share, n - at));
  return cumulative ? upTo(chance, k, n * share, n) : chance(k);
}

function poisson(events: number, mean: number, cumulative: number): number {
  need(events >= 0 && mean >= 0 && Math.max(events, mean) <= MOST_EVENTS);
  const chance = (at: number) => Math.exp(logPower(mean, at) - mean - logFactorial(at));
  return cumulative ? upTo(chance, Math.trunc(events), mean, Infinity) : chance(Math.trunc(events));
}

export const DISTRIBUTIONS: Record<string, Numeric> = {
  "NORM.S.DIST": (z, cumulative = 1) => (cumulative ? below(z) : density(z)),
  "NORM.DIST": (x, mean, spread, cumulative) =>
    need(spread > 0) && (cumulative ? below((x - mean) / spread) : density((x - mean) / spread) / spread),
  "NORM.S.INV": quantile,
  "NORM.INV": (share, mean, spread) => need(spread > 0) && mean + spread * quantile(share),
  "BINOM.DIST": binomial,
  "POISSON.DIST": poisson,
};
