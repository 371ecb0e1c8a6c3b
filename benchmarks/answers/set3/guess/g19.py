NumberToGuess = int(input())
if NumberToGuess < 1:
  NumberToGuess = int(input())
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input())
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
