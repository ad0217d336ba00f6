/** Distributions that keep their digits far into the tails, where formulajs gives 0 or overflows. */
import * as library from "@formulajs/formulajs";
import { betaTails, gammaTails, inverse, logBinomial, logGamma, logPoisson } from "./special";
import { divide, type Numeric, need } from "./values";

const TAIL = -3;
const MOST_FREEDOM = 1e10;

const density = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** The share below a `z` in the tail, over the density there: Laplace's continued fraction. */
function tailRatio(z: number): number {
  let rest = -z;
  for (let depth = 60; depth > 0; depth--) rest = -z + depth / rest;
  return 1 / rest;
}

export const below = (z: number) => (z < TAIL ? density(z) * tailRatio(z) : Number(library.NORM.S.DIST(z, true)));

/** In a tail, Newton's method on the logarithm mends the library's answer. */
function quantile(share: number): number {
  need(share > 0 && share < 1);
  if (share > 0.5) return -quantile(1 - share);
  let z = Number(library.NORM.S.INV(share));
  for (let step = 0; step < 4 && z < TAIL; step++)
    z -= ((-z * z) / 2 + Math.log(tailRatio(z) / Math.sqrt(2 * Math.PI)) - Math.log(share)) * tailRatio(z);
  return z;
}

const allPositive = (...values: number[]) => need(values.every((value) => value > 0));
const degrees = (freedom: number) => (need(freedom >= 1 && freedom <= MOST_FREEDOM) ? Math.trunc(freedom) : 0);

/** `odds` is x/(1-x), from which both x and 1-x follow with all their digits. */
const oddsTails = (a: number, b: number, odds: number) => betaTails(a, b, 1 / (1 + 1 / odds), 1 / (1 + odds));
export const fTails = (x: number, top: number, bottom: number) => oddsTails(top / 2, bottom / 2, (x * top) / bottom);
/** Between -t and t, and outside them. */
export const tTails = (t: number, freedom: number) => fTails(t * t, 1, freedom);
const chiTails = (x: number, freedom: number) => gammaTails(degrees(freedom) / 2, x / 2);
const tInverse = (share: number, freedom: number) => inverse((t) => tTails(t, degrees(freedom)), share, 1);
const fInverse = (side: number) => (share: number, top: number, bottom: number) =>
  inverse((x) => fTails(x, degrees(top), degrees(bottom)), share, side);

/** At 0, a density that starts as x^(shape-1) does. */
const atZero = (shape: number, rate: number) => need(shape >= 1) && (shape > 1 ? 0 : rate);

function gamma(x: number, shape: number, scale: number, cumulative: number) {
  allPositive(shape, scale) && need(x >= 0);
  if (cumulative) return gammaTails(shape, x / scale)[0];
  return x ? (Math.exp(logPoisson(shape, x / scale)) * shape) / x : atZero(shape, 1 / scale);
}

/** The beta density times x(1-x). */
const betaWeight = (a: number, b: number, x: number, y: number) =>
  (Math.exp(logBinomial(a, b, x, y)) * a * b) / (a + b);

function beta(value: number, a: number, b: number, cumulative: number, low = 0, high = 1) {
  allPositive(a, b, high - low) && need(value >= low && value <= high);
  const [x, y] = [(value - low) / (high - low), (high - value) / (high - low)];
  if (cumulative) return betaTails(a, b, x, y)[0];
  return Number(!x ? atZero(a, b) : !y ? atZero(b, a) : betaWeight(a, b, x, y) / (x * y)) / (high - low);
}

function fisher(x: number, top: number, bottom: number, cumulative: number) {
  const [m, n] = [degrees(top), degrees(bottom)];
  if (need(x >= 0) && cumulative) return fTails(x, m, n)[0];
  return x ? betaWeight(m / 2, n / 2, (m * x) / (m * x + n), n / (m * x + n)) / x : atZero(m / 2, 1);
}

function student(t: number, freedom: number, cumulative: number): number {
  const n = degrees(freedom);
  if (cumulative) return t < 0 ? tTails(t, n)[1] / 2 : 1 - tTails(t, n)[1] / 2;
  const size = Math.max(Math.abs(t), 1e-100);
  return Number(fisher(size * size, 1, n, 0)) * size;
}

function binomial(successes: number, trials: number, share: number, cumulative: number): number {
  const [k, n] = [Math.trunc(successes), Math.trunc(trials)];
  need(k >= 0 && k <= n && share >= 0 && share <= 1);
  if (!cumulative) return Math.exp(logBinomial(k, n - k, share, 1 - share));
  return k === n ? 1 : betaTails(k + 1, n - k, share)[1];
}

/** The fewest successes whose chance, with that of fewer, reaches `wanted`. */
function leastSuccesses(trials: number, share: number, wanted: number): number {
  allPositive(wanted, 1 - wanted) && need(trials >= 0 && trials < 2 ** 52);
  let [low, high] = [0, Math.trunc(trials)];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    [low, high] = binomial(middle, trials, share, 1) >= wanted * (1 - 1e-14) ? [low, middle] : [middle + 1, high];
  }
  return low;
}

/** It sums away from the mean, so the terms soon vanish. */
function hypergeometric(...args: number[]): number {
  const [k, n, marked, all] = args.map(Math.trunc);
  const [least, most] = [Math.max(0, n + marked - all), Math.min(n, marked)];
  allPositive(n, marked) && need(k >= least && k <= most && Math.max(n, marked) <= all);
  const ways = (chosen: number, among: number) => logBinomial(chosen, among - chosen, n / all, (all - n) / all);
  const chance = (at: number) => Math.exp(ways(at, marked) + ways(n - at, all - marked) - ways(n, all));
  if (!args[4]) return chance(k);
  const step = k < (n * marked) / all ? -1 : 1;
  let sum = 0;
  for (let at = step < 0 ? k : k + 1, term = 1; at >= least && at <= most && term > sum * 1e-17; at += step) {
    term = chance(at);
    sum += term;
  }
  return step < 0 ? sum : 1 - sum;
}

function negativeBinomial(failures: number, successes: number, share: number, cumulative: number): number {
  const [f, s] = [Math.trunc(failures), Math.trunc(successes)];
  need(f >= 0 && s >= 1 && share >= 0 && share <= 1);
  return cumulative ? betaTails(s, f + 1, share)[0] : (binomial(s, s + f, share, 0) * s) / (s + f);
}

function weibull(x: number, shape: number, scale: number, cumulative: number) {
  allPositive(shape, scale) && need(x >= 0);
  const power = (x / scale) ** shape;
  return cumulative ? -Math.expm1(-power) : (shape / scale) * (x / scale) ** (shape - 1) * Math.exp(-power);
}

const normal = (x: number, mean: number, spread: number, cumulative: number) =>
  allPositive(spread) && (cumulative ? below((x - mean) / spread) : density((x - mean) / spread) / spread);
const margin = (reach: number, alpha: number, spread: number, size: number) =>
  allPositive(1 - alpha, spread) && need(size >= 1) && (reach * spread) / Math.sqrt(Math.trunc(size));

export const DISTRIBUTIONS: Record<string, Numeric> = {
  "NORM.S.DIST": (z, cumulative = 1) => normal(z, 0, 1, cumulative),
  "NORM.DIST": normal,
  "NORM.S.INV": quantile,
  "NORM.INV": (share, mean, spread) => allPositive(spread) && mean + spread * quantile(share),
  "LOGNORM.DIST": (x, mean, spread, cumulative) =>
    allPositive(x) && Number(normal(Math.log(x), mean, spread, cumulative)) / (cumulative ? 1 : x),
  "LOGNORM.INV": (share, mean, spread) => allPositive(spread) && Math.exp(mean + spread * quantile(share)),
  "T.DIST": student,
  "T.DIST.RT": (t, freedom) => student(-t, freedom, 1),
  "T.DIST.2T": (t, freedom) => need(t >= 0) && 2 * student(-t, freedom, 1),
  "T.INV": (share, freedom) => Math.sign(share - 0.5) * tInverse(2 * Math.min(share, 1 - share), freedom),
  "T.INV.2T": tInverse,
  "CHISQ.DIST": (x, freedom, cumulative) => gamma(x, degrees(freedom) / 2, 2, cumulative),
  "CHISQ.DIST.RT": (x, freedom) => need(x >= 0) && chiTails(x, freedom)[1],
  "CHISQ.INV": (share, freedom) => inverse((x) => chiTails(x, freedom), share, 0),
  "CHISQ.INV.RT": (share, freedom) => inverse((x) => chiTails(x, freedom), share, 1),
  "F.DIST": fisher,
  "F.DIST.RT": (x, top, bottom) => need(x >= 0) && fTails(x, degrees(top), degrees(bottom))[1],
  "F.INV": fInverse(0),
  "F.INV.RT": fInverse(1),
  "GAMMA.DIST": gamma,
  "GAMMA.INV": (share, shape, scale) =>
    allPositive(shape, scale) && scale * inverse((x) => gammaTails(shape, x), share, 0),
  GAMMALN: (x) => allPositive(x) && (x === 1 || x === 2 ? 0 : logGamma(x)),
  "BETA.DIST": beta,
  "BETA.INV": (share, a, b, low = 0, high = 1) =>
    allPositive(share, a, b, high - low) &&
    low + (high - low) / (share === 1 ? 1 : 1 + 1 / inverse((odds) => oddsTails(a, b, odds), share, 0)),
  "EXPON.DIST": (x, rate, cumulative) => allPositive(rate) && weibull(x, 1, 1 / rate, cumulative),
  "WEIBULL.DIST": weibull,
  "BINOM.DIST": binomial,
  "BINOM.INV": leastSuccesses,
  "NEGBINOM.DIST": negativeBinomial,
  "HYPGEOM.DIST": hypergeometric,
  "POISSON.DIST": (events, mean, cumulative) =>
    need(events >= 0 && mean >= 0) &&
    (cumulative ? gammaTails(Math.trunc(events) + 1, mean)[1] : Math.exp(logPoisson(Math.trunc(events), mean))),
  "CONFIDENCE.NORM": (alpha, spread, size) => margin(-quantile(alpha / 2), alpha, spread, size),
  "CONFIDENCE.T": (alpha, spread, size) =>
    divide(1, Math.trunc(size) - 1) && margin(tInverse(alpha, size - 1), alpha, spread, size),
  FISHER: Math.atanh,
  FISHERINV: Math.tanh,
};
