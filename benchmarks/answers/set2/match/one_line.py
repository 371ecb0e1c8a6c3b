NoOfGamesInMatch = int(input("How many games?"))
PlayerOneScore = PlayerTwoScore = 0
for NoOfGamesPlayed in range(NoOfGamesInMatch):
  PlayerOneWinsGame = input("Did Player One win the game (enter Y or N)?")
  if PlayerOneWinsGame == "Y": PlayerOneScore += 1
  else: PlayerTwoScore += 1
print("Final score:", PlayerOneScore, "-", PlayerTwoScore)
