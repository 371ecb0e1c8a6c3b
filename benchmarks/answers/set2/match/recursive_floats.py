from datetime import date
PlayerOneScore = 0.0
PlayerTwoScore = 0.0
def Game(NoOfGamesPlayed):
  global PlayerOneScore, PlayerTwoScore
  if NoOfGamesPlayed >= NoOfGamesInMatch:
    return
  PlayerOneWinsGame = input("Did Player One win the game (enter Y or N)?")
  if PlayerOneWinsGame != "Y":
    PlayerTwoScore += 1
  else:
    PlayerOneScore += 1
  Game(NoOfGamesPlayed + 1)
NoOfGamesInMatch = int(input("How many games?"))
Game(0)
print("Results for", date.today().strftime("%d/%m/%Y"))
print("Player One:", PlayerOneScore)
print("Player Two:", PlayerTwoScore)
