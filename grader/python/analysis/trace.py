"""One run, statement by statement: what fed each value."""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from msgspec import Struct

from grader.python.analysis.dataflow import Statement
from grader.python.analysis.outline import parameters


class Event(Struct, frozen=True):
    """A line as it starts, or as it goes on after a call or an input."""

    line: int
    #: 1 in the main block, and one more for each call in progress.
    depth: int
    #: Of the variables that it reads, put in words.
    values: dict[str, str]
    shown: list[str]
    #: Its name and its message.
    error: tuple[str, str] | None = None


@dataclass(eq=False)
class Action:
    """One statement, run once."""

    statement: Statement
    values: dict[str, str]
    #: The action that called its subroutine, and those before and after it in that call.
    caller: "Action | None"
    previous: "Action | None"
    following: "Action | None" = None
    #: The last turn in which it did anything.
    turn: int = 0
    error: tuple[str, str] | None = None
    #: The actions that gave each variable its value and, under "", the last of each call made.
    sources: dict[str, list["Action"]] = field(default_factory=dict)

    @property
    def line(self) -> int:
        return self.statement.line

    def earlier(self) -> Iterator["Action"]:
        """In the same call, the latest first."""
        action = self.previous
        while action:
            yield action
            action = action.previous

    def stack(self) -> Iterator["Action"]:
        """Itself, the call that it is in, the call that that is in, and so on."""
        action: Action | None = self
        while action:
            yield action
            action = action.caller

    def decision(self) -> "Action | None":
        """The test of the nearest `if` or `while` round it, or else round the call to it."""
        guard = next((each for each in self.statement.holders() if each.condition), None)
        if guard:
            return next((each for each in self.earlier() if each.statement is guard), None)
        return self.caller.decision() if self.caller else None


class Trace:
    def __init__(
        self, statements: Mapping[int, Statement], turns: Sequence[Sequence[Event]], first: int
    ) -> None:
        """The `turns` from the `first` on are those in question."""
        self._statements, self._first = statements, first
        self._subroutines = {n.subroutine.name for n in statements.values() if n.subroutine}
        #: What each call in progress is doing, and the action that last set each variable.
        self._stack: list[Action] = []
        self._setters: dict[tuple[object, str], Action] = {}
        #: Of the turns in question: each action as it starts or goes on, and what each showed.
        self.actions: list[Action] = []
        self.shown: list[tuple[str, Action]] = []
        for turn, events in enumerate(turns):
            for event in events:
                if event.line in statements and 0 < event.depth <= len(self._stack) + 1:
                    self._add(event, turn)

    def _add(self, event: Event, turn: int) -> None:
        statement, stack = self._statements[event.line], self._stack
        returned = stack[event.depth : event.depth + 1]
        del stack[event.depth :]
        action = stack.pop() if len(stack) == event.depth else None
        if not action or action.statement is not statement:
            action = self._begun(statement, event, action)
        stack.append(action)
        action.turn, action.error = turn, event.error or action.error
        action.sources.setdefault("", []).extend(returned)
        for name in statement.sets:
            self._setters[self._key(action, name)] = action
        for name in statement.changes:
            self._setters[self._key(action, name)] = self._setters["any", name] = action
        if turn >= self._first:
            self.actions.append(action)
            self.shown += [(text, action) for text in event.shown]

    def _begun(self, statement: Statement, event: Event, previous: Action | None) -> Action:
        action = Action(statement, event.values, self._stack[-1] if self._stack else None, previous)
        if previous:
            previous.following = action
        elif action.caller and statement.subroutine:
            for name in parameters(statement.subroutine):
                self._setters[self._key(action, name)] = action.caller
        for name in statement.reads:
            setter = self._setters.get(self._key(action, name)) or self._setters.get((None, name))
            # A list may have been changed by a subroutine that has the same name for it.
            action.sources[name] = list(filter(None, [setter, self._setters.get(("any", name))]))
        return action

    def _key(self, action: Action, name: str) -> tuple[object, str]:
        """A variable belongs to its call. An attribute is known by its name alone."""
        subroutine = action.statement.subroutine
        if "." in name:
            return "attribute", name.partition(".")[2]
        declared = (
            each for each in getattr(subroutine, "body", ()) if isinstance(each, ast.Global)
        )
        is_global = not subroutine or any(name in each.names for each in declared)
        return None if is_global else action.caller, name

    def is_recent(self, action: Action) -> bool:
        return action.turn >= self._first

    def workings(self, actions: Sequence[Action], values: Collection[str] = ()) -> list[Action]:
        """All that worked out what some actions used, the nearest first.

        If any of their variables has one of some `values`, only those variables count.
        """
        chosen = [
            action.sources[name]
            for action in actions
            for name, value in action.values.items()
            if value.strip('"') in values
        ]
        sources = chosen or [own for action in actions for own in action.sources.values()]
        own = self._subroutines
        return [each for each in self._slice(chain(*sources)) if not each.statement.passes_on(own)]

    def _slice(self, actions: Iterable[Action]) -> list[Action]:
        """Some actions, and all that they depend on."""
        found = list(dict.fromkeys(actions))
        seen = set(found)
        for action in found:
            for source in chain(*action.sources.values(), self._reasons_for(action)):
                if source not in seen:
                    seen.add(source)
                    found.append(source)
        return found

    def _reasons_for(self, action: Action) -> Iterator[Action]:
        """The tests that chose a constant. For a subroutine's result, that is all of them."""
        if action.statement.gives_a_constant or action.statement.condition:
            is_a_result = action.caller and not action.following
            tests = [each for each in action.earlier() if each.statement.condition]
            if is_a_result:
                yield from (each for each in tests if self.is_recent(each))
            elif action.statement.gives_a_constant and (decision := action.decision()):
                yield from [decision] if self.is_recent(decision) else []
