"""Question 6: count the games that each player wins in a match."""

PlayerOneScore = 0
PlayerTwoScore = 0
NoOfGamesInMatch = int(input("How many games? "))

for NoOfGamesPlayed in range(NoOfGamesInMatch):
    PlayerOneWinsGame = input("Did Player One win the game (enter Y or N)? ")
    if PlayerOneWinsGame == "Y":
        PlayerOneScore += 1
    else:
        PlayerTwoScore += 1

print(PlayerOneScore)
print(PlayerTwoScore)
