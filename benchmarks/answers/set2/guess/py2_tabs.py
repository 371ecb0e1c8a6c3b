# section B
NumberToGuess = 0
while NumberToGuess < 1:
	print "Player One enter a number:",
	NumberToGuess = input()
Guess = 0
GuessCount = 0
while Guess <> NumberToGuess and GuessCount < 3:
	print "Player Two have a guess:",
	Guess = int(raw_input())
	GuessCount += 1
if Guess == NumberToGuess: print "Player Two wins"
else: print "Player One wins"
raw_input()
