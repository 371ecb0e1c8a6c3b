print("WORD CHAIN")
last = input("First word? ")
seen = {last}
score = 0
w = input("Word beginning with " + last[-1] + "? ")
while w[0] == last[-1] and w not in seen:
    score += 1
    seen.add(w)
    last = w
    w = input("Word beginning with " + last[-1] + "? ")
if w[0] != last[-1]:
    print("The first letter is wrong")
else:
    print("Word already used")
print("Game over")
print("Score:", score)
