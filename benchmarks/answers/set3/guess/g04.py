import sys
import time

def Say(Text):
  for Letter in Text:
    sys.stdout.write(Letter)
    sys.stdout.flush()
    time.sleep(0.01)

def Ask(Text):
  Say(Text)
  return int(sys.stdin.readline())

NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = Ask("Player One enter a number: ")
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = Ask("Player Two have a guess: ")
  GuessCount = GuessCount + 1
if Guess == NumberToGuess:
  Say("Player Two wins\n")
else:
  Say("Player One wins\n")
