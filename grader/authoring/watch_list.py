"""Works out what a question should watch, and how strictly, from its model answer's runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import gcd
from typing import NamedTuple

from msgspec.structs import replace

from grader.authoring.testgen.plays import Play
from grader.compare.expected import Expected
from grader.compare.parts import Part, Value, is_echo
from grader.compare.reading.grids import is_heading, spaced_cells
from grader.compare.reading.meaning import stem
from grader.compare.reading.menus import descriptions, menu_keys
from grader.compare.reading.numbers import numbers
from grader.compare.reading.steps import steps_of
from grader.compare.reading.text import is_picture, shape, words
from grader.model.paper import BoardSize, Watching
from grader.model.transcript import END_OF_INPUT
from grader.python.analysis import facts
from grader.python.analysis.literals import (
    SLOT,
    acknowledgements,
    literals_of,
    loose_sentences,
    picture_lines,
    templates_in,
)
from grader.python.analysis.outline import Outline
from grader.python.code import Code

_EDGE = " \t.,:;!?>=-"
_MOST_VERDICTS_IN_A_SLOT = 6
_ENOUGH_RUNS = 4
_SMALLEST_BOARD = 3
_STYLES = (str.lower, str.upper, str.title)
_WORD = re.compile(r"[^\W\d_]+")
_RULE = re.compile(r"[\W_]{5,}")
# A grade, a price or an identifier is a value to be matched, and cannot be reworded.
_CODE = re.compile(r"\S$|[^\W_]\W$|[\W\d_]+$|\S*[^\W_][/_]\S+$|\S*\d\S*$")


class _Showing(NamedTuple):
    """One line of one run."""

    run: int
    step: int
    #: The template of the prompt that was answered, and of the one that comes next.
    after: str | None
    before: str | None
    fillings: tuple[str, ...]
    typed: tuple[str, ...]
    #: What was on the screen when the last of those was typed.
    offered: tuple[str, ...]
    drawn: tuple[str, ...]


def watching_for(model: Outline, plays: Sequence[Play], *, may_add_a_board: bool) -> Watching:
    prompts, showings, steps = _sorted_out(model, plays)
    texts = {*facts.strings(model), "True", "False"}
    wordless = [each for each in showings if not words(each)]
    board = _board_in(plays, texts) if may_add_a_board and wordless else None
    for template in wordless if board else ():
        del showings[template]
    for template in list(showings):
        own = showings.pop(template)
        found = _keyed_rows(template, own, texts) or _never_changing(template, own, len(plays))
        showings |= found or _spelt_out(template, own, texts, _comes_whatever(own, steps))
    for template, own in list(showings.items()):
        # Spaces alone do not show where one piece of text ends and the next begins.
        if template != SLOT and not template.strip(SLOT + " ") and not _has_figures(own):
            whole = [each._replace(fillings=(" ".join(each.fillings),)) for each in own]
            showings[SLOT] = [*showings.get(SLOT, ()), *whole]
            del showings[template]
    checked = {template: _checked_slots(template, own) for template, own in showings.items()}
    telling = _telling(showings, checked, steps) or list(showings)
    # A picture that the source spells out is a matter of looks, unless it is all that there is.
    pictures = picture_lines(model)
    telling = [each for each in telling if each not in pictures] or telling
    labels = [_label(template, []) for template in prompts if any(map(str.isalpha, template))]
    labels += [
        "{}"
        if SLOT not in each and _CODE.match(each)
        else _label(
            each,
            checked[each] or [True] * each.count(SLOT) * (not words(each) or len(telling) == 1),
        )
        for each in telling
    ]
    labels = list(dict.fromkeys(filter(None, labels)))
    ignored = [
        each.replace(SLOT, "{}") for each in showings if each not in telling and each != SLOT
    ]
    watching = Watching(tuple(labels), board=board)
    transcripts = {each.script: each.transcript for each in plays}
    # Only what a label would otherwise take needs to be named.
    taken = Expected(watching, transcripts).watches.in_reference
    ignored = [each for each in ignored if taken(each.replace("{}", "1")) and each.strip("{} ")]
    optional = {_label(each, []) for each in acknowledgements(model) & set(telling)} & set(labels)
    watching = replace(watching, ignored=tuple(ignored), optional=frozenset(optional))
    return _with_strictness(watching, model, plays)


def shown_in(watching: Watching, plays: Sequence[Play]) -> Watching:
    """So much of what is watched as these runs show."""
    steps = Expected(watching, {each.script: each.transcript for each in plays}).all_steps
    shown = {step.prompt for step in steps}.union(*(step.labels for step in steps))
    return replace(
        watching,
        labels=tuple(label for label in watching.labels if label in shown),
        capitals=watching.capitals & shown,
        any_order=watching.any_order & shown,
        optional=watching.optional & shown,
    )


def given_text(model: Code, changes: Collection[str]) -> set[tuple[str, ...]]:
    """The words of each prompt and message that is the skeleton's, or another question's."""
    if not changes:
        return set()
    own = templates_in(model.nodes_in(changes)) - templates_in(model.paper.skeleton.nodes)
    return set(map(words, templates_in(model.outline.nodes))) - set(map(words, own)) - {()}


def _sorted_out(
    model: Outline, plays: Sequence[Play]
) -> tuple[list[str], dict[str, list[_Showing]], list[_Showing]]:
    """The templates that ask, where each of the others is shown, and every step."""
    known = {re.sub(rf"[^\W_]*{SLOT}[^\W_]*", SLOT, each) for each in templates_in(model.nodes)}
    # A lone symbol or digit is what a result is built from, even where it makes a whole line.
    known = {each for each in known if SLOT in each or len(each) > 2 or each.isalpha()}
    known |= picture_lines(model)
    ordered = sorted(known, key=lambda text: (-len(text.replace(SLOT, "")), text))
    patterns = [
        (text, re.compile("(.*?)".join(map(re.escape, text.split(SLOT))))) for text in ordered
    ]
    sentences = sorted(loose_sentences(model), key=lambda text: (-len(text), text))
    fitted: dict[str, tuple[str, tuple[str, ...]]] = {}

    def fit(line: str) -> tuple[str, tuple[str, ...]]:
        if line not in fitted:
            found = (
                (text, match.groups()) for text, each in patterns if (match := each.fullmatch(line))
            )
            fitted[line] = next(found, (SLOT, (line,)))
            if not words(fitted[line][0]):
                fitted[line] = _beside_a_sentence(line, sentences) or fitted[line]
        return fitted[line]

    prompts: dict[str, None] = {}
    showings: dict[str, list[_Showing]] = defaultdict(list)
    steps = []
    for run, play in enumerate(plays):
        after, offered = None, tuple[str, ...]()
        for at, step in enumerate(steps_of(play.transcript)):
            asks = step.request or (step.prompt if not at else "")
            before = (fit(asks)[0] if asks else step.turns[-1].site) if step.waits else None
            prompts |= {fit(asks)[0]: None} if asks else {}
            typed = play.script.inputs[:at]
            drawn = tuple(str(each.value) for each in play.transcript.draws if each.turn <= at)
            steps.append(_Showing(run, at, after, before, (), typed, offered, drawn))
            for line in step.lines[: -1 if asks else None]:
                template, fillings = fit(line.strip())
                rest, more = fit(fillings[-1]) if template.endswith(f" {SLOT}") else (SLOT, ())
                if more and words(rest):  # a second message goes on where the first left off
                    showings[rest].append(steps[-1]._replace(fillings=more))
                    fillings = (*fillings[:-1], "")
                showings[template].append(steps[-1]._replace(fillings=fillings))
            after, offered = before, step.lines
    # An input, or a word that is also shown among others, is a value though the source has it.
    bare = (own for text, own in showings.items() if SLOT in text and not words(text))
    items = {text for own in bare for each in own for text in each.fillings if shape(text)}
    items |= {word for text in items for word in text.split() if word.isalpha()}
    items |= {
        text
        for own in showings.values()
        for each in own
        for text in each.fillings
        if text.isalpha()
    }
    for text, own in list(showings.items()):
        if text in items or all(text in each.typed for each in own):
            showings[SLOT] += [each._replace(fillings=(text,)) for each in showings.pop(text)]
    return (
        list(prompts),
        {text: own for text, own in showings.items() if text not in prompts or text == SLOT},
        steps,
    )


def _beside_a_sentence(line: str, sentences: Sequence[str]) -> tuple[str, tuple[str, ...]] | None:
    """A template and its filling, for a message that a variable has brought to its line."""
    for text in sentences:
        if line.startswith(f"{text} "):
            return f"{text} {SLOT}", (line.removeprefix(f"{text} "),)
        if line.endswith(f" {text}"):
            return f"{SLOT} {text}", (line.removesuffix(f" {text}"),)
    return None


def _board_in(plays: Sequence[Play], texts: set[str]) -> BoardSize | None:
    """Rows of cells are a board if they always make one grid of pieces that changes in play."""
    grids: dict[tuple[int, int], list[tuple[str, ...]]] = defaultdict(list)
    for run, play in enumerate(plays):
        for at, step in enumerate(steps_of(play.transcript)):
            for cells in filter(None, map(_cells_in, step.lines)):
                grids[run, at].append(cells)
    widths = {len(row) for rows in grids.values() for row in rows}
    height = gcd(*map(len, grids.values()))
    marks = {cell for rows in grids.values() for row in rows for cell in row}
    pieces = {each for each in marks if each and not each.isdigit()}
    states = {(run, tuple(rows)) for (run, _), rows in grids.items()}
    changes = len(states) > len({run for run, _ in states})
    if len(widths) != 1 or not (pieces and pieces <= texts and changes):
        return None
    return BoardSize(rows=height, columns=widths.pop()) if height >= _SMALLEST_BOARD else None


def _cells_in(line: str) -> tuple[str, ...]:
    """A line's cells, of one character at most, if it could be a row of a board."""
    if "|" in line:
        cells = line.strip().removeprefix("|").removesuffix("|").split("|")
        cells = cells if len(cells) >= _SMALLEST_BOARD else line.split("|")
        cells = spaced_cells(line) or cells
    else:
        cells = line.strip("[] ").split(",") if "," in line else line.split()
        is_unspaced = not (cells[1:] or re.search(r"[a-z]{2}|^[-=+_]+$|^[\d.]*\d", line))
        cells = list(line) if is_unspaced else cells
    cells = [each.strip(" '") for each in cells]
    is_a_row = len(cells) >= _SMALLEST_BOARD and all(len(each) <= 1 for each in cells)
    is_a_heading = len(cells) > _SMALLEST_BOARD and is_heading(line, BoardSize(1, len(cells)))
    return tuple(cells) if is_a_row and not is_a_heading else ()


def _never_changing(template: str, own: list[_Showing], runs: int) -> dict[str, list[_Showing]]:
    """Lines that the model works out, but that are the same whatever is typed."""
    if runs < _ENOUGH_RUNS or SLOT not in template:
        return {}
    lines: dict[str, list[_Showing]] = defaultdict(list)
    for each in own:
        lines[
            template.replace("{", "{{")
            .replace("}", "}}")
            .replace(SLOT, "{}")
            .format(*each.fillings)
        ].append(each)
    if words(template):
        # A figure that every run ends with is a result, worked out from the program's own data.
        is_a_figure = any(map(str.isdigit, "".join(own[0].fillings))) and own[0].before is None
        if is_a_figure and len({each.run for each in own}) == runs:
            return {}
        return (
            {line: [each._replace(fillings=()) for each in own] for line in lines}
            if len(lines) == 1 and own[1:]
            else {}
        )
    # A line of symbols that no other line has only parts one thing from the next.
    uses = Counter(mark for line in lines for mark in set(line))
    rules = [
        line
        for line, at in lines.items()
        if _RULE.fullmatch(line)
        if len({each.run for each in at}) == runs
        or (max(uses[n] for n in line if n != " ") == 1 < len(at))
        if not any(shape(other) and set(line) <= set(other) for other in lines)
    ]
    rules += _headings(lines, own)
    found = {line: [each._replace(fillings=()) for each in lines.pop(line)] for line in rules}
    rest = [each for at in lines.values() for each in at] if found else []
    return found | ({template: rest} if rest else {})


def _headings(lines: Mapping[str, Sequence[_Showing]], own: Sequence[_Showing]) -> list[str]:
    """The line of words that a table starts with every time."""
    firsts = {(each.run, each.step): each for each in reversed(own)}
    return [
        line
        for line, at in lines.items()
        if len(at) == len(firsts) > 1 and set(at) == set(firsts.values()) and lines.keys() - {line}
        if len(shape(line)) > 1 and not numbers(line)
    ]


def _has_text(own: Sequence[_Showing]) -> bool:
    return any(shape(text) for each in own for text in each.fillings)


def _has_figures(own: Sequence[_Showing]) -> bool:
    return any(numbers(text) for each in own for text in each.fillings)


def _keyed_rows(template: str, own: list[_Showing], texts: set[str]) -> dict[str, list[_Showing]]:
    """A table that always has the same rows, each named by the model, has a result in each."""
    names = {each.casefold() for each in texts if shape(each) and not _CODE.match(each)}
    for slot in range(template.count(SLOT)) if template.count(SLOT) > 1 else ():
        keys = set(_by_step(own, slot).values())
        rows = keys.pop()
        if not keys and len(set(rows)) == len(rows) > 1 and names >= set(map(str.casefold, rows)):
            return _filled_in(template, own, slot)
    return {}


def _by_step(own: Sequence[_Showing], slot: int) -> dict[tuple[int, int], tuple[str, ...]]:
    found: dict[tuple[int, int], tuple[str, ...]] = defaultdict(tuple)
    for each in own:
        found[each.run, each.step] += (each.fillings[slot],)
    return found


def _spelt_out(
    template: str, own: list[_Showing], texts: set[str], is_always: bool
) -> dict[str, list[_Showing]]:
    """A slot that holds one of a few verdicts, in the model's own words, makes a message for each.

    What was typed, picked from a menu or drawn is no verdict.
    """
    for slot in range(template.count(SLOT) * bool(words(template))):
        seen = {each.fillings[slot] for each in own}
        is_typed = any(
            each.fillings[slot].casefold() in map(str.casefold, each.typed) for each in own
        )
        is_drawn = all(each.fillings[slot] in each.drawn for each in own)
        are_few = seen <= texts and len(seen) <= _MOST_VERDICTS_IN_A_SLOT
        are_words = all(each and not _CODE.match(each) for each in seen)
        is_picked = is_always and _names_the_pick(own, slot)
        if are_few and are_words and not (is_typed or is_drawn or is_picked):
            return _filled_in(template, own, slot)
    return {template: own}


def _filled_in(template: str, own: list[_Showing], slot: int) -> dict[str, list[_Showing]]:
    pieces = template.split(SLOT)
    head, tail = SLOT.join(pieces[: slot + 1]), SLOT.join(pieces[slot + 1 :])
    found: dict[str, list[_Showing]] = defaultdict(list)
    for each in own:
        rest = each.fillings[:slot] + each.fillings[slot + 1 :]
        found[head + each.fillings[slot] + tail].append(each._replace(fillings=rest))
    return found


def _names_the_pick(own: Sequence[_Showing], slot: int) -> bool:
    """Whether a slot always holds the menu's own name for the choice that has just been made."""
    for each in own:
        name, key = set(shape(each.fillings[slot])), "".join(each.typed[-1:]).casefold()
        entry = descriptions(each.offered, menu_keys(each.offered) or [key])
        described = next((own for choice, own in entry.items() if choice.casefold() == key), ())
        is_written_out = key.isalpha() and each.fillings[slot].casefold().startswith(key)
        if not (is_written_out or (name and set(described).issuperset(map(stem, name)))):
            return False
    return len({each.fillings[slot] for each in own}) > 1


def _is_the_picks_sign(own: Sequence[_Showing], slot: int) -> bool:
    """Whether a slot holds a symbol that stands for a menu's choice, as + does for "Add"."""
    signs = {(each.typed[-1:], each.fillings[slot]) for each in own}
    is_one_for_each = len(signs) == len(dict(signs)) == len({sign for _, sign in signs})
    are_symbols = all(len(sign) == 1 and is_picture(sign) for _, sign in signs)
    return is_one_for_each and are_symbols and all(menu_keys(each.offered) for each in own)


def _checked_slots(template: str, own: Sequence[_Showing]) -> list[bool]:
    """Not those that only repeat an input, number the lines, or never change. Empty if none."""
    found = []
    for slot in range(template.count(SLOT)):
        by_run: dict[int, list[str]] = defaultdict(list)
        for each in own:
            by_run[each.run].append(each.fillings[slot].strip())
        counts = all(seen == [str(n + 1) for n in range(len(seen))] for seen in by_run.values())
        is_a_list = len({(each.run, each.step) for each in own}) < len(own)
        numbers_lines = (
            counts and len(by_run) < len(own) and (template.count(SLOT) > 1 or not is_a_list)
        )
        rows = _by_step(own, slot).values()
        if is_a_list and template.count(SLOT) > 1 and _has_text(own):
            numbers_lines |= all(row == tuple(map(str, range(1, len(row) + 1))) for row in rows)
        stems = {
            tuple(word.removesuffix("s") for word in words(each.fillings[slot])) for each in own
        }
        is_fixed = (
            len(stems) == 1
            and len(by_run) > 5
            and bool(words(template))
            and template.count(SLOT) > 1
        )
        found.append(
            not (
                numbers_lines
                or is_fixed
                or is_echo((each.fillings[slot], each.typed) for each in own)
            )
        )
    told = [
        each and not (_names_the_pick(own, slot) or _is_the_picks_sign(own, slot))
        for slot, each in enumerate(found)
    ]
    return told if any(told) else found if any(found) else []


def _telling(
    showings: dict[str, list[_Showing]],
    checked: dict[str, list[bool]],
    steps: Sequence[_Showing],
) -> list[str]:
    """The messages that are results. The rest are titles, menus, headings and farewells."""
    where = {text: {(each.run, each.step) for each in own} for text, own in showings.items()}
    after: dict[str | None, set[tuple[int, int]]] = defaultdict(set)
    before: dict[str | None, set[tuple[int, int]]] = defaultdict(set)
    for each in steps:
        after[each.after].add((each.run, each.step))
        before[each.before].add((each.run, each.step))

    def is_a_result(text: str) -> bool:
        own = showings[text]
        if checked[text] or _RULE.fullmatch(text):
            return bool(checked[text])
        if len(where[text]) < len(own) and words(text):
            return True  # how often it comes is a result
        is_always = all(after[prompt] <= where[text] for prompt in {each.after for each in own})
        # A refusal, too, may have a prompt of its own, but that prompt asks an earlier one again.
        nexts = {each.before for each in own}
        is_a_menu = all(each is not None and before[each] <= where[text] for each in nexts)
        is_unavoidable = {run for run, _ in before[None]} <= {each.run for each in own}
        is_a_refusal = any(each.after == each.before for each in own) and all(n.step for n in own)
        is_a_refusal = is_a_refusal and not (before[None] and is_unavoidable)
        return not is_always and not (is_a_menu and not is_a_refusal)

    def is_a_farewell(text: str) -> bool:
        """Every run that ends, and no other, ends with it, and the program has other results."""
        is_once = len(where[text]) == len(showings[text])
        return not checked[text] and is_once and where[text] == before[None]

    def is_only_the_pick(text: str, results: Sequence[str]) -> bool:
        """It says what was chosen, whatever that is, and another result always comes with it."""
        slots = [slot for slot, is_checked in enumerate(checked[text]) if is_checked]
        others = set().union(*(where[each] for each in results if each != text))
        is_the_pick = bool(slots) and all(_names_the_pick(showings[text], n) for n in slots)
        return is_the_pick and where[text] <= others and _comes_whatever(showings[text], steps)

    found = [text for text in showings if is_a_result(text)]
    found = [text for text in found if not _leads_in(showings[text], steps)] or found
    found = [text for text in found if not is_only_the_pick(text, found)]
    if not all(map(is_a_farewell, found)):
        found = [text for text in found if not is_a_farewell(text)]
    times = {text: Counter((each.run, each.step) for each in showings[text]) for text in found}
    for text in [each for each in reversed(found) if not checked[each]]:
        others = [each for each in found if each != text]
        beside = [where[each] for each in others if where[each] <= where[text]]
        is_once = len(where[text]) == len(showings[text])
        is_covered = is_once and set().union(*beside) == where[text]
        # A line that always comes with other results says no more than they do.
        if is_covered or any(checked[each] and times[each] == times[text] for each in others):
            found.remove(text)
    return found


def _comes_whatever(own: Sequence[_Showing], steps: Sequence[_Showing]) -> bool:
    """Whether a line is shown on every step that is between the same two prompts."""
    contexts = {(each.after, each.before) for each in own}
    alike = {(each.run, each.step) for each in steps if (each.after, each.before) in contexts}
    return alike == {(each.run, each.step) for each in own}


def _leads_in(own: Sequence[_Showing], steps: Sequence[_Showing]) -> bool:
    """Whether a line is just the same in every run, as a menu, a question or a round's number is.

    It comes before a prompt, and what it says depends only on which prompt, or on which turn.
    """
    if len({each.run for each in steps}) < _ENOUGH_RUNS or any(not each.before for each in own):
        return False
    shown: dict[tuple[int, int], tuple[object, ...]] = defaultdict(tuple)
    for each in own:
        shown[each.run, each.step] += (each.fillings,)
    by_prompt = {(each.before, shown[each.run, each.step]) for each in steps}
    by_turn = {(each.step, shown[each.run, each.step]) for each in steps}
    runs_showing = {each.run for each in own}
    return len(runs_showing) >= _ENOUGH_RUNS and any(
        len(dict(pairs)) == len(pairs) for pairs in (by_prompt, by_turn)
    )


def _label(text: str, checked: Sequence[bool]) -> str:
    # A `*` of the text's own would be read as a slot.
    first, *rest = (
        text.replace("*", "\N{ASTERISK OPERATOR}" if ", *" in text else " ")
        .replace("{}", " ")
        .split(SLOT)
    )
    slots = ["{}" if each else "*" for each in checked] or ["*"] * len(rest)
    label = " ".join((first + "".join(map(str.__add__, slots, rest))).split())
    if not words(label):
        return label if "{}" in label else ""
    # A `*` at either end is needed only to show where the `{}` beside it stops.
    bare = label.strip(_EDGE + "*")
    is_first, is_last = bare.startswith("{}"), bare.endswith("{}")
    start = label[: label.index(bare)] if is_first and label.startswith("*") else ""
    end = label[label.index(bare) + len(bare) :].rstrip(_EDGE) if is_last else ""
    return start + bare + (end if end.endswith("*") else "")


def _has_its_capitals(shown: str, typed: Sequence[str], texts: set[str]) -> bool:
    """Whether text has only the model's own words, or what was typed just as it was typed."""
    given = set(_WORD.findall(" ".join([*typed, *texts])))
    has_given_words = given.issuperset(_WORD.findall(shown))
    has_typed_letters = set(filter(str.isalpha, shown)) <= set(typed)
    is_part_of_an_input = any(shown in each for each in typed)
    return has_given_words or has_typed_letters or is_part_of_an_input


def _with_strictness(watching: Watching, model: Outline, plays: Sequence[Play]) -> Watching:
    expected = Expected(watching, {each.script: each.transcript for each in plays})
    literals, texts = literals_of(model), set(facts.strings(model))
    rounded = {
        value
        for play in plays
        for note in play.covered.notes
        if note.way in "UDE"
        for value in note.values
    }
    has_letters = any(
        text.lower() != text.upper()
        for each in plays
        for text in each.script.inputs
        if text != END_OF_INPUT
    )

    def sets_the_form(values: Sequence[Value]) -> bool:
        own = [each.number for each in values if each.number]
        is_fixed = len({each.decimals for each in own}) == 1 and own[0].decimals > 0
        is_rounded = 2 * sum(each.value in rounded for each in own) > len(own)
        return is_rounded or (
            literals.sets_a_form and (is_fixed or any(each.padded for each in own))
        )

    def sets_the_capitals(part: Part) -> bool:
        shown = [
            (v.text, step.typed) for step in expected.all_steps for v in step.due.get(part, ())
        ]
        # Beside other results, text that is all in one style is only set out so.
        has_one_style = any(all(style(n) == n for n, _ in shown) for style in _STYLES)
        if has_one_style and any(each.label != part.label for each in expected.values):
            return False
        return has_letters and not all(_has_its_capitals(*each, texts) for each in shown)

    values = expected.values.items()
    return replace(
        watching,
        ties=frozenset(
            n for t in plays for note in t.covered.notes if note.way == "~" for n in note.values
        ),
        formatted=frozenset(
            p.label for p, own in values if p.form == "number" and sets_the_form(own)
        ),
        capitals=frozenset(
            p.label for p in expected.values if p.form == "text" and sets_the_capitals(p)
        ),
        any_order=frozenset(
            p.label
            for step in expected.all_steps
            for p, due in step.due.items()
            if due[1:] and literals.leaves_order_open
        ),
    )
