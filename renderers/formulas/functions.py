"""The functions that formulas may use. Their arithmetic is in web/src/engine."""

import math
from dataclasses import dataclass

GROUPS = {
    "Maths": """
        ABS(number) SIGN(number) SQRT(number) EXP(number) LN(number) LOG10(number) LOG(number,[base])
        POWER(number,power) MOD(number,divisor) QUOTIENT(number,divisor) FACT(number) COMBIN(number,chosen)
        PERMUT(number,chosen) GCD(number,...) LCM(number,...) SUM(number,...) SUMSQ(number,...) PRODUCT(number,...)
        SUMPRODUCT(list,...)""",
    "Rounding": """
        ROUND(number,[digits]) ROUNDUP(number,[digits]) ROUNDDOWN(number,[digits]) TRUNC(number,[digits]) INT(number)
        MROUND(number,multiple) CEILING(number,[multiple]) FLOOR(number,[multiple]) CEILING.MATH(number,[multiple])
        FLOOR.MATH(number,[multiple]) EVEN(number) ODD(number)""",
    "Trigonometry": """
        PI() RADIANS(degrees) DEGREES(radians) SIN(radians) COS(radians) TAN(radians) ASIN(number) ACOS(number)
        ATAN(number) ATAN2(x,y) SINH(number) COSH(number) TANH(number) ASINH(number) ACOSH(number) ATANH(number)""",
    "Logic": """
        IF(test,then,[else]) IFS(test,then,...) SWITCH(value,case,then,...) CHOOSE(place,value,...)
        IFERROR(value,otherwise) AND(test,...) OR(test,...) XOR(test,...) NOT(test) ISEVEN(number) ISODD(number)""",
    "Statistics": """
        AVERAGE(number,...) MEDIAN(number,...) MIN(number,...) MAX(number,...) GEOMEAN(number,...) HARMEAN(number,...)
        STDEV(number,...) STDEV.S(number,...) STDEV.P(number,...) VAR(number,...) VAR.S(number,...) VAR.P(number,...)
        COUNT(value,...) COUNTA(value,...) COUNTIF(list,criterion) SUMIF(list,criterion,[values])
        AVERAGEIF(list,criterion,[values]) MINIFS(values,list,criterion,...) MAXIFS(values,list,criterion,...)
        SUMIFS(values,list,criterion,...) AVERAGEIFS(values,list,criterion,...) COUNTIFS(list,criterion,...)
        LARGE(list,place) SMALL(list,place) PERCENTILE(list,share)
        QUARTILE(list,quarter) CORREL(ys,xs) SLOPE(ys,xs) INTERCEPT(ys,xs) RSQ(ys,xs) FISHER(x) FISHERINV(y)""",
    "Distributions": """
        NORM.DIST(x,mean,deviation,cumulative) NORM.INV(probability,mean,deviation) NORM.S.DIST(z,[cumulative])
        NORM.S.INV(probability) LOGNORM.DIST(x,mean,deviation,cumulative) LOGNORM.INV(probability,mean,deviation)
        T.DIST(x,freedom,cumulative) T.DIST.2T(x,freedom) T.DIST.RT(x,freedom) T.INV(probability,freedom)
        T.INV.2T(probability,freedom) CHISQ.DIST(x,freedom,cumulative) CHISQ.DIST.RT(x,freedom)
        CHISQ.INV(probability,freedom) CHISQ.INV.RT(probability,freedom) F.DIST(x,freedom,freedom,cumulative)
        F.DIST.RT(x,freedom,freedom) F.INV(probability,freedom,freedom) F.INV.RT(probability,freedom,freedom)
        GAMMA.DIST(x,shape,scale,cumulative) GAMMA.INV(probability,shape,scale) GAMMALN(x)
        BETA.DIST(x,shape,shape,cumulative,[low],[high]) BETA.INV(probability,shape,shape,[low],[high])
        EXPON.DIST(x,lambda,cumulative) WEIBULL.DIST(x,shape,scale,cumulative)
        BINOM.DIST(successes,trials,probability,cumulative) BINOM.INV(trials,probability,alpha)
        NEGBINOM.DIST(failures,successes,probability,cumulative) POISSON.DIST(events,mean,cumulative)
        HYPGEOM.DIST(successes,sample,marked,population,cumulative)""",
    "Tests": """
        T.TEST(xs,ys,tails,type) F.TEST(xs,ys) Z.TEST(list,mean,[deviation]) CHISQ.TEST(actual,expected)
        CONFIDENCE.NORM(alpha,deviation,sample) CONFIDENCE.T(alpha,deviation,sample)""",
    "Finance": """
        PMT(rate,periods,present,[future],[type]) FV(rate,periods,payment,[present],[type])
        PV(rate,periods,payment,[future],[type]) NPER(rate,payment,present,[future],[type])
        RATE(periods,payment,present,[future],[type],[guess]) IPMT(rate,period,periods,present,[future],[type])
        PPMT(rate,period,periods,present,[future],[type]) CUMIPMT(rate,periods,present,first,last,type)
        CUMPRINC(rate,periods,present,first,last,type) NPV(rate,value,...) IRR(list,[guess]) EFFECT(rate,periods)
        NOMINAL(rate,periods) RRI(periods,present,future) PDURATION(rate,present,future) SLN(cost,salvage,life)
        SYD(cost,salvage,life,period)""",
    "Lookup and text": """
        INDEX(list,place) MATCH(value,list,[type]) LOOKUP(value,list,[results]) XLOOKUP(value,list,results,[otherwise])
        ROWS(list) FIRST(list) LAST(list) PREV(name,[first]) CONCATENATE(text,...) TEXT(value,pattern)
        LEN(text) LEFT(text,[count]) RIGHT(text,[count]) MID(text,place,count)""",
    "Dates": """
        TODAY() DATE(year,month,day) YEAR(date) MONTH(date) DAY(date) WEEKDAY(date,[type]) ISOWEEKNUM(date)
        DAYS(end,start) DATEDIF(start,end,unit) YEARFRAC(start,end,[basis]) EDATE(date,months) EOMONTH(date,months)
        NETWORKDAYS(start,end,[holidays]) WORKDAY(start,days,[holidays])""",
    "Times": "TIME(hour,minute,second) TIMEVALUE(text) HOUR(time) MINUTE(time) SECOND(time)",
    "Only in drawings": """
        SEQUENCE(count) SORT(list) FILTER(list,tests) HSTACK(part,...) TAKE(list,count) DROP(list,count)
        SWAP(list,place,place) PUT(list,place,value) RAND(seed,...)""",
}
IN_DRAWINGS = {signature.partition("(")[0] for signature in GROUPS["Only in drawings"].split()}
"""A calculator is saved as a workbook, in which these would not work."""
GIVE_LISTS = IN_DRAWINGS - {"RAND"}

LISTS = {"list", "values", "results", "xs", "ys", "holidays", "actual", "expected", "tests"}
"""Arguments of these names are taken whole."""

SPELLED_OUT = {"ROUND": "0", "ROUNDUP": "0", "ROUNDDOWN": "0", "CEILING": "1", "FLOOR": "1", "NORM.S.DIST": "TRUE"}
"""A second argument that we let a formula leave out, and Excel does not."""


@dataclass(frozen=True)
class Function:
    signature: str
    least: int
    most: float
    arguments: tuple[str, ...]

    @property
    def gathers(self) -> bool:
        """It takes any number of values and lists, as SUM does."""
        return (
            self.arguments[-1:] == ("...",)
            and self.arguments[-2] not in ("then", "criterion")
            and self.arguments[0] not in ("place", "text", "part", "seed")
        )

    def takes_whole(self, place: int, count: int) -> bool:
        """`MAX(pot)` takes its column whole, while `MAX(0, pot)` goes row by row."""
        if self.arguments[-2:] == ("criterion", "...") and place >= self.least:  # more pairs of a list and a criterion
            return (place - self.least) % 2 == 0
        name = self.arguments[min(place, len(self.arguments) - 1 - ("..." in self.arguments))]
        return name in LISTS or (self.gathers and count == self.least == place + 1)


def _function(signature: str) -> Function:
    arguments = [argument for argument in signature.partition("(")[2][:-1].split(",") if argument]
    least = sum(argument[0].isalpha() for argument in arguments)
    most = math.inf if "..." in arguments else len(arguments)
    return Function(signature.replace(",", ", "), least, most, tuple(one.strip("[]") for one in arguments))


FUNCTIONS = {one.partition("(")[0]: _function(one) for group in GROUPS.values() for one in group.split()}
