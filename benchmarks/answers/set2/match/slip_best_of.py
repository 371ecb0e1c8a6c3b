# match scorer
PlayerOneScore = 0
PlayerTwoScore = 0
NoOfGamesInMatch = int(input("How many games? "))
for NoOfGamesPlayed in range(NoOfGamesInMatch):
    PlayerOneWinsGame = input("Did Player One win the game (enter Y or N)? ")
    if PlayerOneWinsGame == "Y":
        PlayerOneScore += 1
    else:
        PlayerTwoScore += 1
    if max(PlayerOneScore, PlayerTwoScore) > NoOfGamesInMatch / 2:
        print("match decided")
        break
print(PlayerOneScore)
print(PlayerTwoScore)
