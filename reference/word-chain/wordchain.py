previous = input("Starting word: ")
used = [previous]
links = 0
playing = True
while playing:
    word = input("Next word: ")
    if word[0] != previous[-1]:
        print("Wrong first letter")
        playing = False
    elif word in used:
        print("Already used")
        playing = False
    else:
        used.append(word)
        previous = word
        links = links + 1
print("Your score is", links)
