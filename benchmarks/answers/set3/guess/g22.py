NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
Tried = []
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  if Guess not in Tried:
    Tried.append(Guess)
  GuessCount = len(Tried)
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
