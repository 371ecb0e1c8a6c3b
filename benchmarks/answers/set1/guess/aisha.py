number_to_guess = 0
while number_to_guess < 1:
	print("player one enter a number: ")
	number_to_guess = int(input())
guess = 0
guess_count = 0
while guess != number_to_guess and guess_count < 3:
	print("player two have a guess: ")
	guess = int(input())
	guess_count = guess_count + 1
if guess == number_to_guess:
	print("player two wins")
else:
	print("player one wins")
