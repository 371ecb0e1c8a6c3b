"""Drafts the bundled tasks again with `grader new`: all of them, or those that are named.

    python tools/draft_tasks.py [TASK ...]

A task's model answer and statement are in reference/TASK/. Only the titles, level, topic and
a few points' names are put into a draft, so change those files or the table here, and never the
paper itself.
"""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import tomlkit

ROOT = Path(__file__).resolve().parent.parent


class Task(NamedTuple):
    title: str
    level: str
    topic: str
    program: str
    #: Each question's title, and the rest of its `grader new` command.
    questions: dict[str, str]
    #: Better words for some points than a draft can find, by their ids.
    names: dict[str, str] = {}  # noqa: RUF012


def _after(card: str, *steps: str) -> str:
    """A --call that makes a tram card, and gives each step's result and then the balance."""
    results = ", ".join(f"card.{step}" for step in (*steps, "get_balance()"))
    return f"--call '[({results}) for card in [TramCard({card})]]'"


TASKS = {
    "ferry-fare": Task(
        "Ferry fare", "Starter", "selection", "ferry",
        {
            "Work out the fare":
            "--marks 4 --test '12 y' --test '0 n' --test '40 n' --test '120 y'"
        },
    ),
    "canoe-hire": Task(
        "Canoe hire", "Starter", "validation", "canoe",
        {
            "Take a booking":
            "--marks 6 --test '7 3 1 6' --test '0 -2 9 1 9 0 -1 2' --test '6 8'"
        },
    ),
    "risky-roll": Task(
        "Risky roll, a dice game", "GCSE", "loops and chance", "risky",
        {
            "Roll or stop":
            "--marks 10 --test 'y y y y y y y' --test 'y n' --test n"
        },
    ),
    "last-pebble": Task(
        "Last pebble, a game for two", "GCSE", "loops and validation", "pebbles",
        {
            "Play the game":
            "--marks 8 --test '3 4 3 3 3 1' --test '0 -1 1 2 3 3 2 3 2'"
        },
    ),
    "word-chain": Task(
        "Word chain, a spelling game", "GCSE", "strings", "wordchain",
        {
            "Follow the chain":
            "--marks 8 --test 'cat tiger rat tiger' --test 'dog cat' --test 'top pot top'"
            " --test 'a ant toad duck ant'"
        },
    ),
    "rain-gauge": Task(
        "Rain gauge", "GCSE", "lists", "raingauge",
        {
            "Sum up the readings":
            "--marks 8 --test '4 0 12 7 2' --test '9 100 3 100 20' --test '5 5 5 5 5'"
        },
    ),
    "sprint-heats": Task(
        "Sprint heats", "GCSE", "files", "heats",
        {
            "Pick the finalists":
            "--marks 6 --test 60 --test 1 --test 200"
        },
    ),
    "frog-hop": Task(
        "Frog hop, a game to change", "GCSE", "subroutines, on a skeleton", "froghop",
        {
            "Check the hop":
            "--marks 6 --changes get_hop --test '5 0 4 4 4' --test '-1 1 3 9 2 4 2'",
            "Special pads":
            "--marks 10 --changes land --test '4 1 4 3 4' --test '3 4 2'",
        },
        {
            "1.after-how-far-do-you": "Goes on until the frog has crossed, and then ends",
            "1.as-before": "Shows an error message after a hop that is not 1 to 4, and only then",
            "2.after-how-far-do-you": "Goes on until the frog has crossed, and then ends",
        },
    ),
    "buried-gold": Task(
        "Buried gold, a game on a grid", "A level", "a board, as a list of lists", "buriedgold",
        {
            "Dig for the gold":
            "--marks 10 --test '1 2 3 3 4 1' --test '2 4 2 4 1 1'"
        },
    ),
    "ticket-check": Task(
        "Ticket check", "A level", "subroutines", "ticketcheck",
        {
            "Check digits":
            """--marks 10 --call 'check_digit("352")' --call 'check_digit("9081726")'"""
            """ --call 'is_genuine("204175")' --call 'is_genuine("204173")'"""
            """ --call 'is_genuine("3529")' --call 'is_genuine("2041730")'"""
        },
    ),
    "tram-card": Task(
        "Tram card", "A level", "classes", "tramcard",
        {
            "Write the class":
            "--marks 12 --call 'TramCard(10).get_balance()' --call 'TramCard(10).top_up(40)'"
            " --call 'TramCard(4).ride(3)' "
            + " ".join([
                _after("10", "top_up(15)", "top_up(46)"),
                _after("20", "ride(3)", "ride(1)", "ride(4)"),
                _after("9", "ride(8)", "ride(1)", "ride(2)"),
            ])
        },
    ),
    "troll-bridge": Task(
        "Troll bridge, a game to change", "A level", "inheritance, on a skeleton", "trollbridge",
        {
            "Potions":
            "--marks 7 --changes Knight.drink --test 'd d d' --test 'w w d w d d w w w w'",
            "A tougher troll":
            "--marks 9 --changes Troll.take_hit --test 'c s s c' --test 's s s s s'",
        },
    ),
}  # fmt: skip


def draft(name: str, task: Task) -> None:
    paper, folder = ROOT / "task_specs" / f"{name}.toml", ROOT / "reference" / name
    paper.unlink(missing_ok=True)
    skeleton = folder / f"{task.program}_skeleton.py"
    statements = sorted(folder.glob("task*.md"))
    for statement, options in zip(statements, task.questions.values(), strict=True):
        command = [sys.executable, "-m", "grader", "new", paper, *shlex.split(options)]
        command += ["--reference", folder / f"{task.program}.py", "--name", task.program]
        command += ["--statement", statement.read_text(encoding="utf-8")]
        command += ["--skeleton", skeleton] if skeleton.exists() else []
        command += ["--add"] if paper.exists() else []
        subprocess.run(command, check=True)
    document = tomlkit.parse(paper.read_text(encoding="utf-8"))
    document.update(title=task.title, level=task.level, topic=task.topic)
    for question, title in zip(document["question"].values(), task.questions, strict=True):
        question["title"] = title
    for number, question in document["question"].items():
        for point in question["points"]:
            point["for"] = task.names.get(f"{number}.{point['id']}", point["for"])
    paper.write_text(tomlkit.dumps(document), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - TASKS.keys():
        sys.exit(f"There is no task called {min(unknown)}. The tasks are {', '.join(TASKS)}.")
    for each in sys.argv[1:] or TASKS:
        draft(each, TASKS[each])
    subprocess.run([sys.executable, ROOT / "tools" / "index_papers.py"], check=True)
