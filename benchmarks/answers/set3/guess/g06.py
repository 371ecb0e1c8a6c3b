print("GUESS THE NUMBER")
print("Player Two wins if the number is found in three goes.")
print("If it is not, Player One wins.")
print()
NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
  print("You entered", NumberToGuess)
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  GuessCount = GuessCount + 1
  print("Player Two guessed", Guess)
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
