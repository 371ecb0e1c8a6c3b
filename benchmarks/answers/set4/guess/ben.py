import random, pdb
from time import *

def get_number():
  number_to_guess = 0
  while number_to_guess < 1:
    number_to_guess = int(input("Player One enter a number: "))
  return number_to_guess

def get_guess(guess_count):
  guess = int(input("Player Two have a guess: "))
  return guess, guess_count + 1

def main():
  number_to_guess = get_number()
  guess, guess_count = 0, 0
  while guess != number_to_guess and guess_count < 3:
    #pdb.set_trace()
    guess, guess_count = get_guess(guess_count)
  sleep(1)
  if guess == number_to_guess:
    print("Player Two wins")
  else:
    print("Player One wins")

main()
