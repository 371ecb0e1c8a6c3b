playeronescore=0
playertwoscore=0
noofgamesplayed=0
noofgamesinmatch=int(input("how many games "))
while noofgamesplayed<noofgamesinmatch:
  playeronewinsgame=input("did player one win the game (enter y or n) ")
  if playeronewinsgame=="Y":
    playeronescore+=1
  else:
    playertwoscore+=1
  noofgamesplayed+=1
print(playeronescore,playertwoscore)
input()
