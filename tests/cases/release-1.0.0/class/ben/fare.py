input("Age: ")
print("Fare", 5)
# ben is invented
