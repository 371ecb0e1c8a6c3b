# -*- coding: cp1252 -*-
import os, getpass
print("Win £100!")
NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(getpass.getpass("Player One enter a number: "))
os.system("cls" if os.name == "nt" else "clear")
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
  Guess = int(input("Player Two have a guess: "))
  GuessCount += 1
if Guess == NumberToGuess:
  print("Player Two wins")
else:
  print("Player One wins")
