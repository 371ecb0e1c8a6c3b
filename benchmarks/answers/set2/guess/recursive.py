def GetNumber():
  NumberToGuess = int(input("Player One enter a number: "))
  if NumberToGuess < 1:
    return GetNumber()
  return NumberToGuess

def Play(NumberToGuess, GuessCount):
  if GuessCount == 3:
    return "One"
  Guess = int(input("Player Two have a guess: "))
  if Guess == NumberToGuess:
    return "Two"
  return Play(NumberToGuess, GuessCount + 1)

print("Player", Play(GetNumber(), 0), "wins")
