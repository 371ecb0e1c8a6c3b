def game():
    global NumberToGuess, GuessCount
    while NumberToGuess < 1:
        NumberToGuess = int(input("Player One enter a number: "))
    done = False
    while done == False:
        Guess = int(input("Player Two have a guess: "))
        GuessCount += 1
        if Guess == NumberToGuess:
            print("*** Player Two wins ***")
            done = True
        if GuessCount == 3:
            print("*** Player One wins ***")
            done = True
NumberToGuess = 0
GuessCount = 0
game()
