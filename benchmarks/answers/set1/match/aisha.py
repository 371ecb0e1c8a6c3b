PlayerOneScore = 0
PlayerTwoScore = 0
NoOfGamesInMatch = int(input("How many games? "))
NoOfGamesPlayed = 0
while NoOfGamesPlayed < NoOfGamesInMatch:
  NoOfGamesPlayed += 1
  PlayerOneWinsGame = input("Did Player One win the game (enter Y or N)? ")
  if PlayerOneWinsGame == "Y":
    PlayerOneScore = PlayerOneScore + 1
  else:
    PlayerTwoScore = PlayerTwoScore + 1
print(PlayerOneScore)
print(PlayerTwoScore)
