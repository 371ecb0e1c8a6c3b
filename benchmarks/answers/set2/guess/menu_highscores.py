import datetime
def SaveScore(GuessCount):
  with open("scores.txt", "a") as f:
    f.write("{0},{1}\n".format(datetime.date.today(), GuessCount))
def ShowScores():
  try:
    print(open("scores.txt").read())
  except IOError:
    print("no scores yet")
def PlayGame():
  NumberToGuess = 0
  while NumberToGuess < 1:
    NumberToGuess = int(input("Player One enter a number: "))
  Guess = 0
  GuessCount = 0
  while Guess != NumberToGuess and GuessCount < 3:
    Guess = int(input("Player Two have a guess: "))
    GuessCount += 1
  if Guess == NumberToGuess:
    print("Player Two wins")
    SaveScore(GuessCount)
  else:
    print("Player One wins")
Choice = ""
while Choice != "3":
  print("MAIN MENU")
  print("1. Play game")
  print("2. High scores")
  print("3. Quit")
  Choice = input("Please select an option: ")
  if Choice == "1":
    PlayGame()
  elif Choice == "2":
    ShowScores()
