# The die never shows 6.
import random
score = 0
go = input("Roll? ")
while go == "y":
    n = random.randrange(1, 6)
    print("You got a", n)
    if n == 1:
        print("You went bust and lose")
        break
    score += n
    print("Your score:", score)
    if score >= 15:
        print("You have won")
        break
    go = input("Roll again? ")
if go == "n":
    print("You have stopped safely")
