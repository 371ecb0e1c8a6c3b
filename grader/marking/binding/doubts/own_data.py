"""Whether a program may have a secret or data of its own, where the model answer has the tests'."""

from collections import defaultdict
from collections.abc import Collection

from grader.compare.difference import first_fault
from grader.compare.reading.meaning import is_telling
from grader.compare.reading.text import shape, words
from grader.marking.binding.trial import Trial
from grader.model.paper import Script
from grader.model.transcript import END_OF_INPUT
from grader.python.analysis import facts


def lacking_data(trial: Trial, given: Collection[Script]) -> str:
    """A word that only the model answer knows, if a program without it goes wrong on it."""
    question = trial.desk.question
    if question.program.skeleton or question.program.data or not question.mistake_cost:
        return ""
    return _lacking_word(trial) or _lacking_secret(trial, given) or _lacking_number(trial)


def _lacking_word(trial: Trial) -> str:
    """One that a wrong turn hangs on, if the program has little of the model answer's data."""
    desk, stored = trial.desk, set(trial.desk.recording.data_words)
    stored = {word for word in stored if is_telling(word)} or stored
    known = {
        word for text in (*desk.code.strings(), desk.question.statement) for word in shape(text)
    }
    if 2 * len(stored - known) <= len(stored):
        return ""
    for script, found in trial.judgement.differences.items():
        if not found:
            continue
        # A wrong result may come of data that was shown or typed earlier, as a quiz's score does.
        first = found[0].step if found[0].derails else 0
        for step in trial.expected.runs[script][first : found[0].step + 1]:
            used = " ".join([*step.typed[-1:], *step.step.lines])
            if word := next((each for each in shape(used) if each in stored), ""):
                return word
    return ""


def _lacking_secret(trial: Trial, given: Collection[Script]) -> str:
    expected = trial.expected
    secrets = secrets_of(trial, given)
    has_a_fault = any(not n.unsure for own in trial.judgement.differences.values() for n in own)
    if secret := trial.binding.secret:
        # A program may count on the length of its own word.
        is_as_long = len(set(map(len, secret.own))) > 1 or len(secret.own[0]) == len(secret.word)
        return secret.word if has_a_fault and not is_as_long else ""
    for script, found in trial.judgement.differences.items():
        for at, step in enumerate(expected.runs[script] if script in given else ()):
            move = "".join(step.typed[-1:])
            if (step.answers, move) not in secrets or is_known(move, trial):
                continue
            spelt = trial.binding.spelt(expected.question_of(step.answers) or "", move)
            if spelt != move and move.isdecimal() and has_a_fault:
                return move  # the guesses were fitted to its own secret, which may be the cause
            if first_fault(n for n in found if n.step >= at) == at:
                return move
    return ""


def _lacking_number(trial: Trial) -> str:
    """One that a figure starts from, such as lives or a balance, if the program has another."""
    results = trial.judgement.results
    for quantity in results.quantities.values() if trial.desk.recording.shown_constants else ():
        given, starts = results.given(quantity), defaultdict(list)
        for turn in {each.script: each for each in reversed(quantity.due)}.values():
            if quantity.is_drawn(turn, turn.due[quantity.part][0]):
                continue
            due, shown = turn.due[quantity.part][0].number, given.get(turn, [None])[0]
            if due and shown and shown.number and f"{due.value:.0f}" not in turn.script.inputs:
                starts[due.value].append(shown.number.value)
        for start in starts.keys() & trial.desk.recording.shown_constants:
            own, number = starts[start], f"{start:.0f}"
            is_another = len(set(own)) == 1 < len(own) and abs(own[0] - start) > 1
            if is_another and not is_known(number, trial):
                return number
    return ""


def is_stated(move: str, trial: Trial) -> bool:
    """Whether the task's statement has a move."""
    return set(words(trial.desk.question.statement)).issuperset(words(move))


def is_known(move: str, trial: Trial) -> bool:
    """Whether the task's statement has a move, or the program could be testing for it."""
    code = trial.desk.code
    if move.isdecimal() and not (code.modules or code.source.problem):
        return is_stated(move, trial) or int(move) in facts.whole_numbers(code.outline)
    return {*words(trial.desk.question.statement), *words(code.source.text)}.issuperset(words(move))


def secrets_of(trial: Trial, given: Collection[Script]) -> set[tuple[str | None, str]]:
    """What the model answer stores and never offers, and only the tests' own inputs find."""
    expected, stored = trial.expected, trial.desk.recording.stored_inputs
    if not stored or any(each.by_chance for each in expected.transcripts.values()):
        return set()
    tested = {text.casefold() for script in given for text in script.inputs}
    moves = defaultdict(set)
    for step in (each for each in expected.all_steps if each.answers):
        if step.typed[-1] == END_OF_INPUT:
            continue
        moves[step.answers, step.labels, step.prompt].add(step.typed[-1])
    made_up = [key for key, own in moves.items() if not tested.issuperset(map(str.casefold, own))]
    varied = {answers for answers, *_ in made_up}
    common = {(key[0], move) for key in made_up for move in moves[key]}
    found = set()
    for (answers, *_), own in moves.items():
        asking = expected.asking[expected.question_of(answers) or ""]
        offered = set(words(" ".join(asking.lines)))
        if answers in varied:
            found |= {(answers, move) for move in own if not offered.issuperset(words(move))}
    return {(answers, move) for answers, move in found - common if move in stored}
