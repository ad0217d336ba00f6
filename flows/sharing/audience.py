"""Who may open a link.

A model can put into its own words anything that it has read, and later turns read earlier ones. So no answer is
searched for restricted content. A thread records each source, set of documents and tool that its model has read
from, and a reader must be allowed all of them. Where a source has `where`, they must have the same rows of it.
"""

from collections.abc import Sequence

from flows.assistant import Assistant
from flows.request import User
from flows.store.thread import UNRECORDED, Notes, Origin, origin
from flows.supply.documents import Documents
from flows.supply.sources import Sources
from flows.tools.team import TeamTool


def configured(assistant: Assistant) -> dict[str, list[str]]:
    """The groups of every origin that the server has now."""
    found: list[Origin] = []
    for supplier in assistant.suppliers:
        if isinstance(supplier, Sources):
            found += [origin("sources", one.name, one.groups) for one in supplier.team.sources]
        elif isinstance(supplier, Documents):
            found += [origin("documents", one.name, one.groups) for one in supplier.folders]
        elif isinstance(supplier, TeamTool):
            found.append(supplier.origin)
    return {one["name"]: one["groups"] for one in found}


def origins_of(assistant: Assistant, notes: Notes) -> list[Origin]:
    """A thread that is older than the record may have read anything."""
    recorded = notes.get("origins", [UNRECORDED])
    if UNRECORDED not in recorded:
        return recorded
    everything = [Origin(name=name, groups=groups) for name, groups in configured(assistant).items()]
    return everything + [one for one in recorded if one != UNRECORDED and one not in everything]


def with_present_values(assistant: Assistant, origins: Sequence[Origin], maker: User) -> list[Origin]:
    """Making a link runs queries, which read the rows that its maker has now."""
    names = {one["name"] for one in origins}
    present = (own for own in _sources_of(assistant, maker) if "values" in own and own["name"] in names)
    return [*origins, *(own for own in present if own not in origins)]


def _sources_of(assistant: Assistant, user: User) -> list[Origin]:
    suppliers = (supplier for supplier in assistant.suppliers if isinstance(supplier, Sources))
    return [supplier.origin_of(source, user) for supplier in suppliers for source in supplier.team.sources]


def groups_needed(assistant: Assistant, origins: Sequence[Origin]) -> list[list[str]] | None:
    """A reader must be in a group of each list: those of each origin then, and now. None if an origin has gone."""
    now = configured(assistant)
    if any(one["name"] not in now for one in origins):
        return None
    lists = {frozenset(groups) for one in origins for groups in (one["groups"], now[one["name"]]) if groups}
    return sorted(sorted(groups) for groups in lists if not any(other < groups for other in lists))


def admits(assistant: Assistant, origins: Sequence[Origin], reader: User) -> bool:
    needed = groups_needed(assistant, origins)
    if needed is None or not all(reader.is_in(frozenset(groups)) for groups in needed):
        return False
    theirs = {own["name"]: own.get("values", {}) for own in _sources_of(assistant, reader)}
    # So a link is closed if a source's `where` has come, gone or changed its values since.
    return all(one.get("values", {}) == theirs.get(one["name"], {}) for one in origins)
