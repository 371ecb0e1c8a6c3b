PlayerOneScore = 0
PlayerTwoScore = 0
print "How many games?"
NoOfGamesInMatch = input()
for NoOfGamesPlayed in xrange(1, NoOfGamesInMatch + 1):
    print "Did Player One win the game (enter Y or N)?"
    PlayerOneWinsGame = raw_input()
    if PlayerOneWinsGame == "Y":
        PlayerOneScore = PlayerOneScore + 1
    else:
        PlayerTwoScore = PlayerTwoScore + 1
print PlayerOneScore
print PlayerTwoScore
