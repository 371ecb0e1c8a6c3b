NumberToGuess = 0
while NumberToGuess < 1:
    print("First player, choose your secret number")
    NumberToGuess = int(input())

Guess = 0
GuessCount = 0
while Guess != NumberToGuess and GuessCount < 3:
    print("Second player, what do you think it is?")
    Guess = int(input())
    GuessCount = GuessCount + 1

if Guess == NumberToGuess:
    print("Player two wins!")
else:
    print("Player one wins!")
