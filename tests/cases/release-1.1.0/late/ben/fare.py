years = int(input("Age: "))
print("Fare", 5 if years >= 16 else 2)
# ben is invented
