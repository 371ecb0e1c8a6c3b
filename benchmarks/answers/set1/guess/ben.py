print("*"*30)
print("  GUESS IT - Player One vs Player Two")
print("*"*30)
NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  GuessCount = GuessCount + 1
  if Guess < NumberToGuess:
    print("Too low!")
  elif Guess > NumberToGuess:
    print("Too high!")
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
input("Press enter to close")
