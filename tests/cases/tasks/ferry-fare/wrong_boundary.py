# Charges a 16-year-old as a child.
age = int(input("Age? "))
bike = input("Bike? ")
if age < 5:
    cost = 0
elif age <= 16:
    cost = 3
elif age < 65:
    cost = 8
else:
    cost = 5
if bike == "y":
    cost += 2
print("Cost:", cost)
