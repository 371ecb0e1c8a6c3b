NumberToGuess = 0
while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
Guess = 0
GuessCount = 0
Guess = int(input("Player Two have a guess: "))
#while Guess =/= NumberToGuess
#finish at home
