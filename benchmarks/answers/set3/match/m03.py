PlayerOneScore = 0
PlayerTwoScore = 0
print("How many games?")
NoOfGamesInMatch = int(input())
for NoOfGamesPlayed in range(1, NoOfGamesInMatch + 1):
  print("Game", NoOfGamesPlayed, "of", NoOfGamesInMatch, "- so far", PlayerOneScore, ":", PlayerTwoScore)
  print("Did Player One win the game (enter Y or N)?")
  PlayerOneWinsGame = input()
  if PlayerOneWinsGame == "Y":
    PlayerOneScore = PlayerOneScore + 1
  else:
    PlayerTwoScore = PlayerTwoScore + 1
print(PlayerOneScore)
print(PlayerTwoScore)
print("Thanks for playing all", NoOfGamesInMatch, "games")
