years = int(input("Age: "))
print("Fare", 5 if 16 <= years < 90 else 2)
# cy is invented
