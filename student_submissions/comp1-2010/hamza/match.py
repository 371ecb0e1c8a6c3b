PlayerOneScore = 0
PlayerTwoScore = 0
NoOfGamesInMatch = input("How many games? ")
for NoOfGamesPlayed in xrange(NoOfGamesInMatch):
    PlayerOneWinsGame = raw_input("Did Player One win the game (enter Y or N)? ")
    if PlayerOneWinsGame == "Y":
        PlayerOneScore += 1
    else:
        PlayerTwoScore += 1
print PlayerOneScore
print PlayerTwoScore
