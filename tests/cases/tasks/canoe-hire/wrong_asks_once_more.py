# Checks the people with if, so a second bad number gets through.
people = int(input("People: "))
if people < 1 or people > 6:
    print("Not valid")
    people = int(input("People: "))
hours = int(input("Hours: "))
while hours < 2 or hours > 8:
    print("Not valid")
    hours = int(input("Hours: "))
total = 4 * people * hours
if hours >= 5:
    total -= 7
print("Total cost", total)
