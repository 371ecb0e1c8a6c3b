input("Age: ")
print("Fare", 5)
# eve is invented, and changed this
