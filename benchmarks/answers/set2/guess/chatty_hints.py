import time
print("*"*30)
print("* GUESS THE NUMBER  v3 *")
print("*"*30)
NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
  if NumberToGuess < 1:
    print("has to be 1 or more!!")
print("\n"*40)
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  if GuessCount == 2:
    print("One more go or Player One wins")
  Guess = int(input("Player Two have a guess: "))
  GuessCount = GuessCount + 1
  time.sleep(0.2)
  if Guess > NumberToGuess:
    print("too high")
  elif Guess < NumberToGuess:
    print("too low")
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
input("press enter to close")
