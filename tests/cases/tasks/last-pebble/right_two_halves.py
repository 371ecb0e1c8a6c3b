def go(left):
    print(left, "left in the heap")
    amount = int(input("How many? "))
    while not (1 <= amount <= min(3, left)):
        print("Invalid move")
        amount = int(input("How many? "))
    return left - amount

print("Don't take the last pebble!")
left = 13
while True:
    left = go(left)
    if left == 0:
        print("Player 2 wins!")
        break
    left = go(left)
    if left == 0:
        print("Player 1 wins!")
        break
