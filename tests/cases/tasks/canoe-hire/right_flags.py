print("Welcome to canoe hire")
ok = False
while ok == False:
    p = int(input("Enter people (1-6) "))
    if p > 6:
        print("Too many!")
    elif p < 1:
        print("Too few!")
    else:
        ok = True
ok = False
while ok == False:
    h = int(input("Enter hours (2-8) "))
    if h in range(2, 9):
        ok = True
    else:
        print("Error, try again")
if h < 5:
    print("You owe", p * h * 4, "pounds")
else:
    print("You owe", p * h * 4 - 7, "pounds")
