secret = -1
while True:
    secret = int(input("P1, pick your secret number >> "))
    if secret > 0: break
    print("nope")
lives = 3
got_it = False
while lives and not got_it:
    got_it = int(input("P2, what do you think it is? ")) == secret
    lives -= 1
    if not got_it: print("wrong,", lives, "lives left")
print("Well done player 2, you got it!" if got_it else "Unlucky, player 1 is the winner. It was %d" % secret)
