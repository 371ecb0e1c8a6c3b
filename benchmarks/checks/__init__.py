"""Question 8's two tests, as check50 would run them."""

import check50

NUMBER, GUESS = "Player One enter a number: ", "Player Two have a guess: "


def play(dialogue: list[tuple[str, str]], result: str) -> None:
    program = check50.run("python3 guess.py")
    for prompt, typed in dialogue:
        # check50's own wait for a prompt is a fixed pause, so this way is its faster one.
        program.stdout(prompt, regex=False).stdin(typed, prompt=False)
    program.stdout(result, regex=False)


@check50.check()
def test_1() -> None:
    """Test 1"""
    play([(NUMBER, "0"), (NUMBER, "5"), (GUESS, "5")], "Player Two wins")


@check50.check()
def test_2() -> None:
    """Test 2"""
    play([(NUMBER, "6"), (GUESS, "1"), (GUESS, "3"), (GUESS, "7")], "Player One wins")
