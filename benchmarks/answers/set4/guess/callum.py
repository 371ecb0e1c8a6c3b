num = int(input("P1 pick your secret number "))
while num <= 0:
    print("has to be 1 or more")
    num = int(input("P1 pick your secret number "))
won = False
for i in range(3):
    x = int(input("P2 what do you think it is? "))
    if x == num:
        won = True
        break
if won == True:
    print("well done player 2 you are the winner")
else:
    print("unlucky, player 1 is the winner")
