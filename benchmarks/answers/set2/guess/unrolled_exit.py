import sys
NumberToGuess = int(input("Player One enter a number: "))
while NumberToGuess < 1:
    NumberToGuess = int(input("Invalid. Player One enter a number: "))
Guess = int(input("Player Two have a guess: "))
if Guess == NumberToGuess:
    print("Player Two wins"); sys.exit()
Guess = int(input("No! Player Two have a guess: "))
if Guess == NumberToGuess:
    print("Player Two wins"); sys.exit()
Guess = int(input("Last chance! Player Two have a guess: "))
if Guess == NumberToGuess:
    print("Player Two wins"); quit()
print("Player One wins")
