NumberToGuess = 0
while NumberToGuess < 1:
  NumberToGuess = int(raw_input("Player One enter a number: "))
won = False
for GuessCount in xrange(3):
  Guess = int(raw_input("Player Two have a guess: "))
  if Guess == NumberToGuess:
    won = True
    print "correct"
if won:
  print "Player Two wins"
else:
  print "Player One wins"
