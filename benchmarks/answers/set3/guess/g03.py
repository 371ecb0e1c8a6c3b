NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  input("Player Two wins - press Enter to close ")
else:
  input("Player One wins - press Enter to close ")
