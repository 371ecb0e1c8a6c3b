NumberToGuess = int(input("Player One enter a number: "))
while NumberToGuess < 1:
  NumberToGuess = int(input("Too small, it has to be 1 or more. Have another go: "))
Guess = int(input("Player Two have a guess: "))
GuessCount = 1
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Nope! Try again: "))
  GuessCount += 1
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
