NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
Hint = ""
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input(Hint + "[" + str(3 - GuessCount) + " left] Player Two have a guess: "))
  GuessCount = GuessCount + 1
  if Guess < NumberToGuess:
    Hint = "Higher! "
  else:
    Hint = "Lower! "
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
print("Player One's number was", NumberToGuess)
