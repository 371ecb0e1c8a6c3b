NumberToGuess = 0
while not NumberToGuess:
    NumberToGuess = abs(int(input("Player One enter a number: ")))  #no negatives
guesses = []
while NumberToGuess not in guesses and len(guesses) < 3:
    Guess = int(input("Player Two have a guess: "))
    guesses.append(Guess)
    GuessCount = len(guesses)
    print("so far:", guesses)
print("Player Two wins" if NumberToGuess in guesses else "Player One wins")
