print("*****GUESS THE NUMBER*****")
NumberToGuess = 0
while NumberToGuess < 1:
    try:
        NumberToGuess = int(input("Player One enter a number: "))
    except:
        print("thats not a number")
print("\n" * 40)
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
    print("You have", 3 - GuessCount, "guesses left")
    try:
        Guess = int(input("Player Two have a guess: "))
        GuessCount += 1
        if Guess > NumberToGuess:
            print("too high")
        elif Guess < NumberToGuess:
            print("too low")
    except:
        print("thats not a number")
if Guess == NumberToGuess:
    print("Player Two wins")
else:
    print("Player One wins")
    print("the number was", NumberToGuess)
