"""A person's notes: list, add, change and delete them."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from flows.errors import Code, TurnError
from flows.store import rates, remembered
from renderers.forms.remember import Sentence
from renderers.widget import Json
from service import limits
from service.access.allowance import caller_of
from service.routes.threads import Owner, Store
from service.run_input import is_id

router = APIRouter(prefix="/notes")


class Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Sentence


@router.get("")
def list_notes(response: Response, store: Store, owner: Owner) -> list[Json]:
    response.headers["cache-control"] = "no-store"
    return [note._asdict() for note in remembered.of(store.db, owner)]


@router.post("", status_code=201)
def add_note(request: Request, written: Written, store: Store, owner: Owner) -> Json:
    rates.spend(store.db, f"notes by {caller_of(request, request.app.state.settings)}", limits.NOTES_A_MINUTE)
    return remembered.add(store.db, owner, written.text)._asdict()


@router.put("/{note_id}", status_code=204)
def change_note(note_id: str, written: Written, store: Store, owner: Owner) -> None:
    remembered.change(store.db, owner, remembered.Note(note_id if is_id(note_id) else "", written.text))


@router.delete("/{note_id}", status_code=204)
def delete_note(note_id: str, store: Store, owner: Owner) -> None:
    if not (is_id(note_id) and remembered.remove(store.db, owner, id=note_id)):
        raise TurnError(Code.NOT_FOUND, "there is no such note")


@router.delete("", status_code=204)
def delete_notes(request: Request, store: Store, owner: Owner, written: Written | None = None) -> None:
    """The one with this text, or all."""
    if request.query_params:
        raise TurnError(Code.BAD_REQUEST, "to delete one note, use /notes/ID")
    remembered.remove(store.db, owner, **(written.model_dump() if written else {}))
