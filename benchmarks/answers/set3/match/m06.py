PlayerOneScore = 0
PlayerTwoScore = 0
print("Length of match:")
NoOfGamesInMatch = int(input())
for NoOfGamesPlayed in range(1, NoOfGamesInMatch + 1):
  print("P1 victory? Y/N")
  PlayerOneWinsGame = input()
  if PlayerOneWinsGame == "Y":
    PlayerOneScore = PlayerOneScore + 1
  else:
    PlayerTwoScore = PlayerTwoScore + 1
print("Player 1")
print(PlayerOneScore)
print("Player 2")
print(PlayerTwoScore)
if PlayerOneScore > PlayerTwoScore:
  print("Player 1 takes the match")
elif PlayerTwoScore > PlayerOneScore:
  print("Player 2 takes the match")
