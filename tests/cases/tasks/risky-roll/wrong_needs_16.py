# A score of exactly 15 does not win.
import random
score = 0
while True:
    if input("Roll? ") == "n":
        print("Stopped safely")
        break
    n = random.randint(1, 6)
    print("Rolled", n)
    if n == 1:
        print("Bust")
        break
    score += n
    print("Score", score)
    if score > 15:
        print("You win")
        break
