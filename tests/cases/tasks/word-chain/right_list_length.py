chain = [input("Give me a word to start: ")]
while True:
    new = input("And the next? ")
    if not new.startswith(chain[-1][-1]):
        print("That begins with the wrong letter")
        break
    if new in chain:
        print("You have used that one already")
        break
    chain.append(new)
print("You scored", len(chain) - 1, "points")
