NumberToGuess = 0
while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
    Guess = input("Player Two have a guess: ")
    GuessCount += 1
if Guess == NumberToGuess:
    print("Player Two wins")
else:
    print("Player One wins")
