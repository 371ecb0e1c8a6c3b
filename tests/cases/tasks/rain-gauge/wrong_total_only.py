# Stops after the total.
total = 0
for day in range(5):
    total = total + int(input("How much rain? "))
print("The total is", total)
