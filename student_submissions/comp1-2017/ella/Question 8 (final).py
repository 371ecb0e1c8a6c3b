def main():
    print("*** GUESS THE NUMBER ***")
    number_to_guess = 0
    while number_to_guess < 1:
        number_to_guess = int(input("Player One enter a number: "))
    guess = 0
    guess_count = 0
    while guess != number_to_guess and guess_count < 3:
        guess = int(input("Player Two have a guess: "))
        guess_count += 1
        if guess < number_to_guess:
            print("Too low")
        elif guess > number_to_guess:
            print("Too high")
    if guess == number_to_guess:
        print("Player Two wins")
    else:
        print("Player One wins")


main()
input("Press Enter to close")
