"""Enough English to tell when a reworded line says the opposite of a watched message."""

import re
from collections.abc import Mapping
from functools import lru_cache

from grader.compare.text import NEGATIONS, Match, Words, overlap, spelt, words

_SCALES = [
    (frozenset(good.split()), frozenset(bad.split()))
    for good, bad in (
        (
            "win wins won winner winning victory victorious champion beats beat congratulations",
            "lose loses lost loser looses loose beaten unlucky fails failed",
        ),
        (
            "valid legal allowed accepted acceptable correct",
            "invalid illegal incorrect wrong refused rejected unacceptable",
        ),
    )
]
_ORDINALS = {"first": "one", "second": "two", "third": "three"}
_CONDITIONS = frozenset(["if", "unless", "otherwise", "else", "when", "until", "whoever", "before"])
_TALLY = re.compile(r"[:=]\s*\d+\s*$")
_CLAUSE = re.compile(r"[.,;!?]|\s-\s|\b(?:and|but|so|because|as|therefore)\b", re.IGNORECASE)


def is_mention(line: str, match: Match) -> bool:
    """Whether a line talks about a message ("if not, ...") rather than giving it."""
    start = 0
    for sentence in re.split(r"(?<=[.!?])\s", line):
        own = words(sentence)
        if start <= match.start < start + len(own):
            before, after = own[: match.start - start], own[match.end - start :]
            negated = not NEGATIONS.isdisjoint(_without_articles(before)[-1:])
            # "Red wins: 0" is a tally.
            tally = len(after) == 1 and after[0].isdigit() and bool(_TALLY.search(sentence))
            conditional = before[-1:] == ("or",) or not _CONDITIONS.isdisjoint(before + after[:1])
            return negated or tally or conditional or after[:1] == ("false",)
        start += len(own)
    return False


def _without_articles(clause: Words) -> Words:
    return tuple(word for word in clause if word not in ("a", "an", "the", "very"))


def _stance(clause: Words) -> dict[int, bool]:
    """For each scale that a clause touches, whether it is at the good end."""
    found = {}
    for scale, (good, bad) in enumerate(_SCALES):
        for at, word in enumerate(clause):
            # "won" is also the front of "won't".
            if word in good | bad and clause[at + 1 : at + 2] != ("t",):
                found[scale] = (word in good) == NEGATIONS.isdisjoint(clause[:at])
                break
    return found


class Meanings:
    """A question's messages, and what sets each apart from those that are nearly the same."""

    def __init__(self, messages: Mapping[str, Words]) -> None:
        self._words = {label: tuple(map(spelt, own)) for label, own in messages.items()}
        self.claim = lru_cache(maxsize=10_000)(self._claim)
        self.rivals = {
            label: [
                other
                for other, theirs in self._words.items()
                if set(own) - set(theirs)
                and set(theirs) - set(own)
                and min(overlap(own, theirs), overlap(theirs, own)) >= 0.5
                and _stance(own) == _stance(theirs)
            ]
            for label, own in self._words.items()
        }

    def _claim(self, line: str, label: str, addressed: Words = ()) -> int:
        """1 if `line` says what `label` says, -1 if it says otherwise, 0 if it cannot be told.

        `addressed` is the last prompt's words, which tell who "you" is.
        """
        if not _CONDITIONS.isdisjoint(words(line)):
            return 0
        verdicts = {
            self._verdict(words(clause), label, addressed) for clause in _CLAUSE.split(line)
        }
        if verdicts == {None}:
            verdicts = {self._verdict(words(line), label, addressed)}
        return (True in verdicts) - (False in verdicts)

    def _verdict(self, clause: Words, label: str, addressed: Words) -> bool | None:
        own = self._words[label]
        ours, theirs = _stance(own), _stance(clause)
        agreement = [ours[scale] == theirs[scale] for scale in ours if scale in theirs]
        if not self.rivals[label]:
            return agreement[0] if agreement else None
        subject = self._subject(clause, label)
        if subject is None and "you" in clause:
            subject = self._subject(addressed, label)
        if subject is None:
            return None
        if agreement:
            # That one side has lost says who has won only where there are two sides.
            if not agreement[0] and subject not in own and len(self.rivals[label]) > 1:
                return None
            return agreement[0] == (subject in own)
        shared = set(own).intersection(*(self._words[each] for each in self.rivals[label]))
        if ours or max(sorted(shared), key=len, default="") not in clause:
            return None
        if NEGATIONS.isdisjoint(clause) or not NEGATIONS.isdisjoint(own):
            return subject in own
        return subject not in own if subject in own or len(self.rivals[label]) == 1 else None

    def _subject(self, clause: Words, label: str) -> str | None:
        """The first word that picks out this message or a rival."""
        group = [self._words[each] for each in (label, *self.rivals[label])]
        shared = set(group[0]).intersection(*group)
        for before, word in zip(("", *clause), clause, strict=False):
            name = _ORDINALS.get(word) or spelt(word)
            for own in group:
                if name not in own or name in shared:
                    continue
                leads_in = own[own.index(name) - 1] if own.index(name) else ""
                # "P2" names someone; "in 2 goes" and "on the second go" do not.
                if word in _ORDINALS and leads_in not in clause:
                    continue
                if not word.isdigit() or (before and leads_in.startswith(before)):
                    return name
        return None
