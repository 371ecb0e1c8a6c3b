# Sam - section B
NumberToGuess = 0
while not NumberToGuess >= 1:
    NumberToGuess = float(input("Player One, enter a number:\n"))
print(NumberToGuess)
GuessCount = 0
while GuessCount != 3:
    Guess = float(input("Player Two, have a guess:\n"))
    GuessCount = GuessCount + 1
    print(GuessCount)
    if Guess == NumberToGuess:
        print("PLAYER TWO WINS")
        break
else:
    print("PLAYER ONE WINS")
