import sys
def setup():
    global NumberToGuess
    NumberToGuess = 0
    while NumberToGuess < 1:
        NumberToGuess = int(input("Player 1 enter a number: "))
def game():
    global Guess, GuessCount
    Guess = 0
    GuessCount = 0
    while True:
        Guess = int(input("Player 2 have a guess: "))
        GuessCount += 1
        if Guess == NumberToGuess:
            print("Player 2 wins")
            return
        if GuessCount == 3:
            print("Player 1 wins")
            return
while True:
    setup()
    game()
    again = input("Play again? (y/n) ")
    if again != "y":
        sys.exit()
