PlayerOneScore = 0
PlayerTwoScore = 0
print("How many games? ")
NoOfGamesInMatch = input()
for NoOfGamesPlayed in range(NoOfGamesInMatch):
    print("Did Player One win the game (enter Y or N)?")
    PlayerOneWinsGame = input()
    if PlayerOneWinsGame == "Y":
        PlayerOneScore = PlayerOneScore + 1
    else:
        PlayerTwoScore = PlayerTwoScore + 1
print(PlayerOneScore)
print(PlayerTwoScore)
