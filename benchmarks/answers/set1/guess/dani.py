def ask(message):
    while True:
        try:
            return int(input(message))
        except:
            print("thats not a number")

def player_one():
    NumberToGuess = 0
    while NumberToGuess < 1:
        NumberToGuess = ask("Player One enter a number: ")
    return NumberToGuess

def player_two(NumberToGuess):
    Guess, GuessCount = 0, 0
    while Guess != NumberToGuess and GuessCount < 3:
        Guess = ask("Player Two have a guess: ")
        GuessCount += 1
    return Guess == NumberToGuess

if __name__ == "__main__":
    print("Player Two wins" if player_two(player_one()) else "Player One wins")
