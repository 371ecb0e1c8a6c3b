NumberToGuess = int(input("Player One enter a number: "))
while NumberToGuess < 1:
  print("Invalid, must be 1 or more")
  NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
