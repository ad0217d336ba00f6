"""The shape of a thread: which messages are versions of each other, and where each branch ends."""

from collections import defaultdict

from sqlalchemy import Connection, select

from flows.store.schema import messages


class Tree:
    def __init__(self, connection: Connection, thread_key: str) -> None:
        self.parents: dict[str, str | None] = {}
        self.nodes: dict[str, str] = {}
        """The newest node that has each message id."""
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)
        self._is_question: dict[str, bool] = {}
        query = select(messages.c.node, messages.c.parent, messages.c.id, messages.c.role).filter_by(thread=thread_key)
        for node, parent, message_id, role in connection.execute(query.order_by(messages.c.added, messages.c.node)):
            self.parents[node], self.nodes[message_id], self._is_question[node] = parent, node, role == "user"
            self._children[parent].append(node)

    def versions(self, node: str) -> list[str]:
        """The wordings of a question, or the answers to one, oldest first."""
        siblings = self._children[self.parents[node]]
        return [sibling for sibling in siblings if self._is_question[sibling] == self._is_question[node]]

    def tip(self, node: str) -> str:
        """Where the branch through this node ends, taking the newest version at each fork."""
        while children := self._children.get(node):
            node = children[-1]
        return node

    def leads_to(self, node: str, later: str | None) -> bool:
        while later not in (None, node):
            later = self.parents[later or ""]
        return later == node
