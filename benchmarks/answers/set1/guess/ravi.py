def game():
  NumberToGuess = 0
  while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
  Guess = 0
  GuessCount = 0
  while Guess != NumberToGuess and GuessCount < 3:
    Guess = int(input("Player Two have a guess: "))
    GuessCount = GuessCount + 1
  if Guess == NumberToGuess:
    print("Player Two wins")
  else:
    print("Player One wins")

print("1. Play")
print("2. Quit")
choice = input("Choose an option: ")
if choice == "1":
  game()
