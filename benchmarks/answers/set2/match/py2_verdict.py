PlayerOneScore = 0
PlayerTwoScore = 0
print "How many games?"
NoOfGamesInMatch = input()
for NoOfGamesPlayed in range(1, NoOfGamesInMatch + 1):
  print "Did Player One win the game (enter Y or N)?"
  PlayerOneWinsGame = raw_input()
  if PlayerOneWinsGame == 'Y':
    PlayerOneScore += 1
  else:
    PlayerTwoScore += 1
print PlayerOneScore
print PlayerTwoScore
if PlayerOneScore != PlayerTwoScore:
  print "Match won by a margin of", abs(PlayerOneScore - PlayerTwoScore)
raw_input("Press enter")
