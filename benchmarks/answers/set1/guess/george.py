import os, time
NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(input("Player One enter a number: "))
time.sleep(1)
os.system("cls" if os.name == "nt" else "clear")
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  print("\033[92mPLAYER TWO WINS\033[0m")
else:
  print("\033[91mPLAYER ONE WINS\033[0m")
