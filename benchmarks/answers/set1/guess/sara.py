NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player 1 enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player 2 have a guess: "))
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  print("Player 2 wins")
else:
  print("Player 1 wins")
