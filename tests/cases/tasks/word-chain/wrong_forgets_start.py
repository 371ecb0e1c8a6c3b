# The starting word may be used again.
old = input("Start word: ")
words = []
while True:
    new = input("Next: ")
    if new[0] != old[-1]:
        print("Wrong letter")
        break
    if new in words:
        print("Used already")
        break
    words.append(new)
    old = new
print("Score", len(words))
