NumberToGuess = int(input("Player One enter a number: "))
while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
Guess = int(input("Player Two have a guess: "))
if Guess == NumberToGuess:
    print("Player Two wins")
else:
    Guess = int(input("Player Two have a guess: "))
    if Guess == NumberToGuess:
        print("Player Two wins")
    else:
        Guess = int(input("Player Two have a guess: "))
        if Guess == NumberToGuess:
            print("Player Two wins")
        else:
            print("Player One wins")
