PlayerOneScore = 0
PlayerTwoScore = 1
NoOfGamesInMatch = int(input("How many games? "))
for NoOfGamesPlayed in range(NoOfGamesInMatch):
  PlayerOneWinsGame = input("Did Player One win the game (enter Y or N)? ")
  if PlayerOneWinsGame == "Y":
    PlayerOneScore = PlayerOneScore + 1
  else:
    PlayerTwoScore = PlayerTwoScore + 1
print(PlayerOneScore)
print(PlayerTwoScore)
