age = int(input("Age: "))
fare_band = "child" if age < 16 else "adult"
print("Fare", 2 if fare_band == "child" else 5)
