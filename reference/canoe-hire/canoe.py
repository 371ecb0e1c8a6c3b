people = int(input("How many people? "))
while people < 1 or people > 6:
    print("Invalid number of people")
    people = int(input("How many people? "))
hours = int(input("How many hours? "))
while hours < 2 or hours > 8:
    print("Invalid number of hours")
    hours = int(input("How many hours? "))
cost = people * hours * 4
if hours >= 5:
    cost = cost - 7
print("The cost in pounds is", cost)
