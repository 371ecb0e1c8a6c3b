#Question 8
NumberToGuess=0
while NumberToGuess<1:
    print("Player one enter a numbr:")
    NumberToGuess=int(input())
Guess=0
GuessCount=0
while (Guess!=NumberToGuess)and(GuessCount<3):
    print("Player two have a guess:")
    Guess=int(input())
    GuessCount=GuessCount+1
if Guess==NumberToGuess:print("player two wins!!")
else:print("player one wins!!")
input("press enter to close")
