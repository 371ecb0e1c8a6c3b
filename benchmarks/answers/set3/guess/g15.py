NumberToGuess = int(input("Player One enter a number: "))
GuessCount = 0
if NumberToGuess == 0:
  NumberToGuess = int(input("Player One enter a number: "))
  Guess = int(input("Player Two have a guess: "))
  print("Player Two wins")
else:
  Guess = int(input("Player Two have a guess: "))
  Guess = int(input("Player Two have a guess: "))
  Guess = int(input("Player Two have a guess: "))
  print("Player One wins")
