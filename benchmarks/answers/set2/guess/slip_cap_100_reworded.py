NumberToGuess = 0
while NumberToGuess not in range(1, 101):
    try:
        NumberToGuess = int(input("First player, choose the secret: "))
    except ValueError:
        pass
GuessCount = 0
Guess = 0
while Guess != NumberToGuess and GuessCount < 3:
    Guess = int(input("Second player, attempt %d: " % (GuessCount + 1)))
    GuessCount += 1
print("Player Two wins" if Guess == NumberToGuess else "Player One wins")
