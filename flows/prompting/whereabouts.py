"""Where and when a person asks: their language, locale, time zone and today's date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from babel.numbers import get_territory_currencies

from renderers.language import SCRIPTS, TAG, language_of
from renderers.widget import Json

ENGLISH = re.compile(r"\b(?:the|of|and|is|what|how|with|for|my|to)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Whereabouts:
    language: str
    """The tag by which numbers are written: the locale, if the question may be in its language."""
    locale: str | None
    zone: str | None
    today: date

    @classmethod
    def read(cls, options: Json, question: str) -> "Whereabouts":
        """From `forwardedProps.touchable`. What is missing there, or unknown, is the server's."""
        tag = TAG.match(str(options.get("locale") or "").replace("_", "-"))
        locale, language, zone = tag[0] if tag else None, language_of(question), None
        spoken = (locale or "").partition("-")[0].lower()
        may_be_spoken = language == "en" and spoken not in SCRIPTS and not ENGLISH.search(question[:2000])
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            zone = ZoneInfo(str(options["timeZone"])) if options.get("timeZone") else None
        is_local = locale and (spoken == language or may_be_spoken)
        return cls(
            locale if locale and is_local else language, locale, zone.key if zone else None, datetime.now(zone).date()
        )

    @property
    def currency(self) -> str | None:
        """That of the locale's country, unless the question's own language has one."""
        country = (self.locale or "").rpartition("-")[2].upper()
        found = get_territory_currencies(country) if "-" in (self.locale or "") and self.language not in SCRIPTS else ()
        return found[0] if found else None

    def told(self) -> str:
        known = [f"Today is {self.today:%A}, {self.today}.", self.locale and f"The person's locale is {self.locale}."]
        return " ".join(filter(None, [*known, self.zone and f"Their time zone is {self.zone}."]))
