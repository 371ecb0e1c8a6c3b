from random import randint
total = 0
while True:
    if input("Have a go? y/n ") != "y":
        print("You stop and are safe")
        break
    die = randint(1, 6)
    print("The die shows", die)
    if die == 1:
        print("BUST! You lost")
        break
    total += die
    print("Total so far:", total)
    if total > 14:
        print("Well done, you won!")
        break
