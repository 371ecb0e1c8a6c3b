def get_number():
    number_to_guess = int(input("Player One enter a number: "))
    if number_to_guess < 1:
        print("Too small try again")
        get_number()
    return number_to_guess
number_to_guess = get_number()
guess_count = 0
while True:
    guess = int(input("Player Two have a guess: "))
    guess_count += 1
    if guess == number_to_guess:
        print("Player Two wins")
        break
    if guess_count == 3:
        print("Player One wins")
        break
