NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Secret? "))
Guess = 0
GuessCount = 1
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Your go: "))
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
