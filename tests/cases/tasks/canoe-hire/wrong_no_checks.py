# Validates nothing.
people = int(input("Number of people? "))
hours = int(input("Number of hours? "))
price = people * hours * 4
if hours > 4:
    price = price - 7
print("It costs", price)
