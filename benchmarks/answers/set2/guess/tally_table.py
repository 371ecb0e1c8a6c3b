wins = {"One": 0, "Two": 0}
again = "y"
while again == "y":
    NumberToGuess = 0
    while NumberToGuess < 1:
        NumberToGuess = int(input("Player One enter a number: "))
    Guess, GuessCount = 0, 0
    while Guess != NumberToGuess and GuessCount < 3:
        Guess = int(input("Player Two have a guess: "))
        GuessCount += 1
    w = "Two" if Guess == NumberToGuess else "One"
    print("Player " + w + " wins")
    wins[w] += 1
    print("---- totals so far ----")
    for k in ("One", "Two"):
        print("Player", k, "wins:", wins[k])
    again = input("Play again? ")
