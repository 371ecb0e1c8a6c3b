NumberToGuess = 0
while NumberToGuess <= 1:
    NumberToGuess = int(input("player One enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
    Guess = int(input("player Two have a geuss "))
    GuessCount = GuessCount + 1
if Guess == NumberToGuess:
    print("player Two wins")
else:
    print("player One wins")
