"""A link shows a fixed copy, to those alone who may read all that its thread has read."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from service.commands.user import command as user_command
from tests import dashboards, servers
from tests.client import Client, user
from tests.documents import HANDBOOK, attaching
from tests.flows.supply.test_documents import citing
from tests.flows.turn.test_approvals import TOOLS, refunds, verdict
from tests.provider import Reply
from tests.sources.test_sources import whole

BAYES = (servers.ROOT / "tests/samples/answers/bayes.md").read_text()
PAY = b"name,team,stipend\nKim,Red,91234\nLee,Blue,85678\n"
TEAMS = "```table\n# Teams\nSELECT team, count(*) People FROM pay GROUP BY 1 ORDER BY 1\n```"


class Person(Client):
    def __init__(self, url, name, groups=""):
        super().__init__(url, headers={"x-touchable-user": name, "x-touchable-groups": groups})

    def share(self, **more):
        made = self.post("/links", json={"thread": self.thread} | more)
        assert made.status_code == 201, made.text
        return f"/links/{made.json()['id']}"

    def go_on(self, link):
        self.thread = self.post(f"{link}/continue").json()["thread"]

    def may_open(self, link):
        replies = self.get(link), self.post(f"{link}/continue")
        assert [reply.status_code for reply in replies] in ([200, 201], [403, 403], [404, 404])
        assert replies[0].is_success or replies[0].json().keys() <= {"code", "message", "retry"}
        return replies[0].is_success


@pytest.fixture
def team(serve, provider, tmp_path):
    """Starts a server with this touchable.toml, over the same store each time."""
    (tmp_path / "pay.csv").write_bytes(PAY)
    (tmp_path / "handbook.md").write_text(HANDBOOK, "utf-8")
    (tmp_path / "tools.py").write_text(TOOLS)
    provider.fallback = lambda body: provider.fills.append(body) or Reply.saying("Fine.")

    def start(config):
        (tmp_path / "touchable.toml").write_text(config)
        return serve()

    return start


def pay(*groups):
    return '[sources.pay]\npath = "pay.csv"\n' + (f"groups = {json.dumps(groups)}\n" if groups else "")


def test_a_copy_is_fixed_and_goes_on_in_the_readers_own_thread(serve, provider, database_url):
    url = serve(TOUCHABLE_DATABASE_URL=database_url)
    ana, ben = Person(url, "ana"), Person(url, "ben")
    provider.answer(BAYES, "calculator")
    widget = ana.ask([user("Explain Bayes", "first")]).answer["id"]
    ana.put(f"/threads/{ana.thread}/controls", json={"widget": widget, "state": {"inputs": {"ill": 20}}})
    link = ana.share()
    shown = ben.get(link).json()
    assert shown["messages"] == ana.stored()["messages"] and shown["controls"] == {widget: {"inputs": {"ill": 20}}}

    ana.put(f"/threads/{ana.thread}/controls", json={"widget": widget, "state": {"inputs": {"ill": 3}}})
    ana.patch(f"/threads/{ana.thread}", json={"title": "Renamed"})
    for question in (user("A later secret"), user("Explain Bayes", "first"), user("Reworded", "first")):
        provider.answer("Another secret.")
        ana.ask([question])
    assert ben.get(link).json() == shown

    ben.go_on(link)
    provider.answer(BAYES, "calculator")
    assert ben.ask("And again?").answer["parts"][1]["name"] == "calculator2"
    told = json.dumps(provider.fills[-1])
    assert "After a positive test" in told and "81.8" in told and "secret" not in told
    assert [one["title"] for one in ben.get("/threads").json()] == ["Explain Bayes"]
    assert ben.get(link).json() == shown


def test_only_its_maker_lists_and_revokes_a_link_and_it_ends_with_its_thread(serve, provider, database_url):
    url = serve(TOUCHABLE_DATABASE_URL=database_url)
    ana, ben = Person(url, "ana"), Person(url, "ben")
    provider.answer("Fine.")
    ana.ask("Hi")
    first, second = ana.share(), ana.share()
    assert ben.post("/links", json={"thread": ana.thread}).status_code == 404
    assert ben.get("/links").json() == [] and ben.delete(first).status_code == 404
    assert ana.delete(first).status_code == 204 and ben.get(first).json()["code"] == "LINK_GONE"
    assert [f"/links/{one['id']}" for one in ana.get("/links").json()] == [second]
    ben.go_on(second)
    ana.delete(f"/threads/{ana.thread}")
    assert not ben.may_open(second) and ana.get("/links").json() == []
    assert len(ben.stored()["messages"]) == 2
    assert ben.get("/links/%00").status_code == 404


@pytest.mark.parametrize("ending", ["removal", "retention"])
def test_a_link_needs_a_sign_in_and_ends_with_its_maker_or_by_age(build, provider, ending):
    server = build(TOUCHABLE_TOKEN="server-token")
    with servers.running(server["app"]) as url:
        ana, ben = Person(url, "ana"), Person(url, "ben")
        ana.headers["authorization"] = "Bearer server-token"
        provider.answer("Fine.")
        ana.ask("Hi")
        link = ana.share()
        assert ben.get(link).status_code == 401
        ben.headers["authorization"] = "Bearer server-token"
        assert ben.may_open(link)
        if ending == "removal":
            assert CliRunner().invoke(user_command, ["ana", "--remove"]).exit_code == 0
        else:
            server["assistant"].threads.expire(-1)
        assert not ben.may_open(link)


def test_a_link_to_one_answer_has_nothing_else_of_its_thread(team, provider):
    url = team("")
    ana, ben = Person(url, "ana"), Person(url, "ben")
    provider.answer("A secret answer.")
    ana.ask([{"id": "s", "role": "system", "content": "A secret rule"}, user("A secret")], state={"secret": 1})
    provider.answer(BAYES, "calculator")
    answer = ana.ask("Explain Bayes").message["id"]
    ana.ask("A later secret")
    link = ana.share(answer=answer)
    assert ben.get(link).json()["title"] == "Explain Bayes"
    ben.go_on(link)
    ben.ask("Go on")
    seen = ben.get(link).text + ben.get(f"/threads/{ben.thread}/export").text + json.dumps(provider.fills[-1])
    assert "After a positive test" in seen and "secret" not in seen
    assert ana.post("/links", json={"thread": ana.thread, "answer": "none"}).status_code == 404


@pytest.mark.parametrize("files", [False, True])
def test_attached_files_are_handed_on_only_when_asked_for(team, provider, files):
    url = team("")
    ana, ben = Person(url, "ana"), Person(url, "ben")
    provider.answer(TEAMS, "table")
    ana.ask(attaching("Count the teams", "pay.csv", PAY))
    link = ana.share(files=files)
    assert ben.get(link).json()["messages"][0]["content"] == "Count the teams\n📎 pay.csv"
    ben.go_on(link)
    provider.answer(whole("table1"))
    assert ben.ask("That table again").widget["spec"]["rows"] == [["Blue", 1], ["Red", 1]]
    exported = ben.get(f"/threads/{ben.thread}/export")
    assert ("stipend" in exported.text + json.dumps(provider.fills[-1])) is files
    assert bool(exported.json()["files"]) is files
    if files:
        provider.answer(whole("pay"))
        assert ben.ask("All of it").widget["spec"]["rows"][0] == ["Kim", "Red", 91234]


def test_prose_from_a_restricted_source_is_kept_in_its_groups_even_through_a_copy(team, provider):
    url = team(pay("hr"))
    ana, hal, ben = Person(url, "ana", "hr"), Person(url, "hal", "hr,it"), Person(url, "ben", "it")
    provider.answer("The best paid gets about ninety thousand.")  # from the profile, with no query
    ana.ask("Who earns most?")
    ana.headers["x-touchable-groups"] = ""  # the history has it still
    link = ana.share(answer=ana.ask("Say that again").message["id"])
    assert ana.get("/links").json()[0]["groups"] == [["hr"]]
    assert hal.may_open(link) and not ben.may_open(link)
    hal.go_on(link)
    hal.headers["x-touchable-groups"] = "it"
    assert not hal.may_open(link) and not ben.may_open(hal.share())
    ben.ask("Hi")
    assert Person(url, "eve").may_open(ben.share())


@pytest.mark.parametrize(
    ("before", "after", "admitted"),
    [
        (pay(), pay("hr"), {"hr", "hr,it"}),
        (pay("hr"), pay(), {"hr", "hr,it"}),
        (pay("hr"), pay("it"), {"hr,it"}),
        (pay("hr"), "", set()),
    ],
    ids=["restricted later", "opened later", "moved", "gone"],
)
def test_a_reader_needs_the_groups_that_a_source_had_and_those_that_it_has(team, provider, before, after, admitted):
    ana = Person(team(before), "ana", "hr")
    provider.answer(TEAMS, "table")
    ana.ask("Count the teams")
    link, url = ana.share(), team(after)
    assert {groups for groups in ("", "hr", "it", "hr,it") if Person(url, "ben", groups).may_open(link)} == admitted
    again = Person(url, "ana", "hr").post("/links", json={"thread": ana.thread})
    assert again.status_code == (201 if after else 403)


def test_passages_are_kept_in_their_groups(team, provider):
    url = team('[documents.handbook]\npath = "handbook.md"\ngroups = ["hr"]')
    ana = Person(url, "ana", "hr")
    citing(provider, 'A lot {@lapse@ "25 days of paid leave"}.')
    ana.ask("How much leave?")
    link = ana.share()
    assert "25 days of paid leave" in Person(url, "hal", "hr").get(link).text
    assert not Person(url, "ben").may_open(link)


@pytest.mark.parametrize("read_only", ["true", "false"])
def test_a_tool_counts_once_it_is_called_and_no_reader_gets_its_calls(team, provider, tmp_path, read_only):
    url = team(f'[tools.refund]\nfunction = "tools.py:refund"\ngroups = ["support"]\nread_only = {read_only}')
    ana, sam, ben = Person(url, "ana", "support"), Person(url, "sam", "support"), Person(url, "ben")
    ana.ask("Hi")
    before = ana.share()
    provider.answer(refunds("A17"))
    if asked := ana.ask("Refund it").of("TOOL_CALL_START"):
        waiting = ana.share()
        assert not ben.may_open(waiting)
        sam.go_on(waiting)
        sam.ask(verdict(asked[0]["toolCallId"], True))
        assert not (tmp_path / "refunds").exists()
        ana.ask(verdict(asked[0]["toolCallId"], True))
    assert (tmp_path / "refunds").read_text() == "A17"
    link = ana.share()
    assert ben.may_open(before) and not ben.may_open(link)
    sam.go_on(link)
    assert "A17" not in sam.get(link).text + sam.get(f"/threads/{sam.thread}/export").text


def test_a_dashboard_carries_its_choices_and_is_live_again_when_continued(serve, provider, tmp_path):
    dashboards.team(tmp_path)
    url = serve()
    ana, sam = Person(url, "ana", "sales"), Person(url, "sam", "sales")
    provider.answer(dashboards.ANSWER, "dashboard")
    widget = ana.ask("How did we do?").answer["id"]
    link = ana.share()
    shown = sam.get(link).json()
    carried = shown["messages"][2]["metadata"]["touchable.prose"]["carried"]
    assert {"dashboard1": {"narrowed": {"orders.region": {"values": ["East"]}}}} in [one["inputs"] for one in carried]
    sam.go_on(link)
    asked = {"behind": {"widget": widget, "tile": 3, "value": "Kitchen"}}
    assert sam.post(f"/threads/{sam.thread}/recompute", json=asked).json()["rows"]["rows"]

    (tmp_path / "orders.csv").write_text("".join(dashboards.ORDERS.read_text().splitlines(keepends=True)[:50]))
    assert Person(serve(), "sam", "sales").get(link).json() == shown


@pytest.mark.parametrize("dump", sorted(servers.ROOT.glob("tests/samples/format-*.sql")), ids=lambda path: path.stem)
def test_a_thread_from_before_the_record_needs_every_group(team, provider, tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.executescript(dump.read_text("utf-8"))
    url = team(pay("hr"))
    owner, hal = Person(url, "local"), Person(url, "hal", "hr")
    owner.thread = "sample"
    first = owner.share()
    owner.ask("Hi")
    for link in (first, owner.share()):
        assert hal.may_open(link) and not Person(url, "ben").may_open(link)
    hal.go_on(first)
    assert sum(message["role"] == "activity" for message in hal.stored()["messages"]) == 15


def test_a_link_gives_the_models_images_as_text(serve, provider):
    ana = Person(serve(), "ana")
    provider.answer("See ![plan](https://pictures.example/a.png) here.")
    ana.ask("Show it")
    link = ana.share()
    assert "![plan]" not in ana.get(link).text and "![plan]" in ana.get(f"{link}?as_written=true").text
