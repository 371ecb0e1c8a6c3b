"""A changed line is paired with the line that it came from."""

import pytest

from grader.repair.line_changes import fixes_between, old_lines, with_fixes_made

OLD = "x = ask()\nif x:\n    show(x)\n    stop()\nelse:\n    show(x)\n    stop()\n"
IN_A_LOOP = "while True:\n" + "".join(f"    {line}\n" for line in OLD.splitlines())


def test_a_block_that_is_only_indented_keeps_its_line_numbers():
    assert old_lines(OLD, IN_A_LOOP)[2:] == [1, 2, 3, 4, 5, 6, 7]


def test_two_lines_that_swap_a_word_are_changed_where_they_stand():
    old = "if a:\n    win()\nif b:\n    lose()\n"
    new = "if a:\n    lose()\nif b:\n    win()\n"
    assert [(fix.line, fix.count) for fix in fixes_between("", old, new)] == [(2, 1), (4, 1)]


@pytest.mark.parametrize(
    "new", [IN_A_LOOP, OLD.replace("    stop()\n", "", 1), f"{OLD}done()\n", f"start()\n{OLD}", ""]
)
def test_making_the_fixes_gives_the_new_text(new):
    assert with_fixes_made(OLD, fixes_between("", OLD, new)) == new
