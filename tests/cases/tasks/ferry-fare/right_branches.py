def ticket(years):
    if years >= 5 and years <= 15:
        return 3
    elif years >= 16 and years <= 64:
        return 8
    elif years > 64:
        return 5
    return 0

print("Enter age")
years = int(input())
print("Bike?")
if input().lower() == "n":
    print("You pay", ticket(years), "pounds")
else:
    print("You pay", ticket(years) + 2, "pounds")
print("Enjoy the trip!")
