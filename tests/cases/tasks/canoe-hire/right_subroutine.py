def ask(question, low, high):
    while True:
        n = int(input(question))
        if low <= n <= high:
            return n
        print("Sorry, it must be between", low, "and", high)

group = ask("Size of group: ", 1, 6)
time = ask("Length of hire: ", 2, 8)
print("Total: £" + str(group * time * 4 - (7 if time > 4 else 0)))
