NumberToGuess=0
while NumberToGuess<1:
    print("Player One enter a number: ")
    NumberToGuess=int(input())
Guess=0
GuessCount=0
while Guess!=NumberToGuess and GuessCount<3:
    print("Player Two have a guess: ")
    Guess=int(input())
    GuessCount=GuessCount+1
if Guess!=NumberToGuess:
    print("Player Two loses, the number was",NumberToGuess)
else:
    print("Player One loses, it only took",GuessCount,"goes")
