age = int(input("Age of the passenger: "))
bike = input("Bringing a bike (y/n)? ")
if age < 5:
    fare = 0
elif age < 16:
    fare = 3
elif age < 65:
    fare = 8
else:
    fare = 5
if bike == "y":
    fare = fare + 2
print("The fare in pounds is", fare)
