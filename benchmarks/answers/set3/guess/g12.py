NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("P1 number> "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("P2 guess> "))
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  print("Winner: P2")
else:
  print("Winner: P1")
