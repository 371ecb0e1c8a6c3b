NumberToGuess = 0
while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
    Guess = int(input("Player Two have a guess: "))
    GuessCount += 1
winner = 1 + (Guess != NumberToGuess)
print(f"And the winner is... P{winner}!")
