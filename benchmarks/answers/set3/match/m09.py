PlayerOneScore = 0
PlayerTwoScore = 0
print("How many games?")
NoOfGamesInMatch = int(input())
for NoOfGamesPlayed in range(1, NoOfGamesInMatch + 1):
  print("Did Player One win the game (enter Y or N)?")
  PlayerOneWinsGame = input()
  if PlayerOneWinsGame == "Y":
    PlayerOneScore = PlayerOneScore + 1
  else:
    PlayerTwoScore = PlayerTwoScore + 1
  if max(PlayerOneScore, PlayerTwoScore) > NoOfGamesInMatch / 2:
    break
print(PlayerOneScore)
print(PlayerTwoScore)
