OneTotal = 0
TwoTotal = 0
Again = "Y"
while Again == "Y":
  NumberToGuess = 0
  while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
  Guess = 0
  GuessCount = 0
  while Guess != NumberToGuess and GuessCount < 3:
    Guess = int(input("Player Two have a guess: "))
    GuessCount = GuessCount + 1
  if Guess == NumberToGuess:
    print("Player Two wins")
    TwoTotal += 1
  else:
    print("Player One wins")
    OneTotal += 1
  print("Games so far - Player One:", OneTotal, " Player Two:", TwoTotal)
  Again = input("Play again? (Y/N) ").upper()
