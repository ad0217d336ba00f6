/** Loans, savings and depreciation: formulajs, with the limits that Excel puts on each argument. */
import * as library from "@formulajs/formulajs";
import { divide, fail, type Numeric, need, number, orElse, sound } from "./values";

const payment: Numeric = (rate, periods, ...rest) =>
  periods === 0 ? fail("#NUM!") : library.PMT(rate, periods, rest[0], rest[1], rest[2] ? 1 : 0);

/** What a loan's payments from `first` to `last` take off its balance. */
function repaid(rate: number, periods: number, loan: number, first: number, last: number, type: number): number {
  need(rate > 0 && loan > 0 && first >= 1 && first <= last && last <= periods && (type === 0 || type === 1));
  const each = library.PMT(rate, periods, loan, 0, type);
  const owed = (paid: number) => (paid ? -Number(library.FV(rate, paid, each, loan, type)) / (1 + rate * type) : loan);
  return owed(Math.trunc(last)) - owed(Math.trunc(first) - 1);
}

/** formulajs returns its last guess when it finds no root, so we try the answer. */
export function root(rate: unknown, worth: (rate: number) => number, size: number): number {
  const found = number(sound(rate));
  need(found > -1 && Math.abs(worth(found)) <= 1e-6 * size);
  return found;
}

function interestRate(periods: number, each: number, present: number, future = 0, type = 0, guess = 0.1): number {
  need(periods > 0);
  const worth = (rate: number) => Number(library.PV(rate, periods, each, future, type ? 1 : 0)) - present;
  const size = Math.abs(present) + Math.abs(each) + Math.abs(future);
  // From a guess of 10% a month, Newton's method runs out of steps on a long loan.
  const from = (start: number) => () => root(library.RATE(periods, each, present, future, type, start), worth, size);
  return orElse(from(guess), from(0.1 / periods));
}

export const FINANCE: Record<string, Numeric> = {
  PMT: payment,
  FV: (rate, periods, each, present, type) => library.FV(rate, periods, each, present, type ? 1 : 0),
  PV: (rate, periods, each, future, type) => library.PV(rate, periods, each, future, type ? 1 : 0),
  NPER: (rate, each, present, future, type) => library.NPER(rate, each, present, future, type ? 1 : 0),
  RATE: interestRate,
  IPMT: (rate, n, periods, present, future, type) =>
    need(n >= 1 && n <= periods) && library.IPMT(rate, n, periods, present, future, type ? 1 : 0),
  PPMT: (rate, n, periods, present, future, type) =>
    need(n >= 1 && n <= periods) && library.PPMT(rate, n, periods, present, future, type ? 1 : 0),
  CUMPRINC: repaid,
  CUMIPMT: (rate, periods, loan, first, last, type) =>
    Number(payment(rate, periods, loan, 0, type)) * (Math.trunc(last) - Math.trunc(first) + 1) -
    repaid(rate, periods, loan, first, last, type),
  EFFECT: library.EFFECT,
  NOMINAL: library.NOMINAL,
  RRI: (periods, present, future) => need(periods > 0) && library.RRI(periods, present, future),
  PDURATION: (rate, present, future) => need(present > 0 && future > 0) && library.PDURATION(rate, present, future),
  SLN: (cost, salvage, life) => divide(cost - salvage, life),
  SYD: library.SYD,
};
