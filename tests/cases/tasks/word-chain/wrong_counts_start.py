# The starting word scores a point.
words = [input("Enter the starting word ")]
alive = True
while alive:
    w = input("Enter the next word ")
    if w[0] != words[-1][-1]:
        print("First letter is wrong")
        alive = False
    elif w in words:
        print("That is already used")
        alive = False
    else:
        words.append(w)
print("Final score:", len(words))
