while True:
    NumberToGuess = int(input('Player One enter a number: '))
    if NumberToGuess > 0:
        break
for GuessCount in range(1, 4):
    Guess = int(input('Player Two have a guess: '))
    if Guess == NumberToGuess:
        print('Player Two wins!!!')
        break
else:
    print('Player One wins!!!')
