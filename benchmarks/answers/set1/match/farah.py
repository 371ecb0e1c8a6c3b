PlayerOneScore = 0
PlayerTwoScore = 0
NoOfGamesInMatch = int(input("Length of match: "))
for NoOfGamesPlayed in range(NoOfGamesInMatch):
  PlayerOneWinsGame = input("Was it a win for the first person? Y/N ")
  if PlayerOneWinsGame == "Y":
    PlayerOneScore = PlayerOneScore + 1
  else:
    PlayerTwoScore = PlayerTwoScore + 1
print(PlayerOneScore)
print(PlayerTwoScore)
