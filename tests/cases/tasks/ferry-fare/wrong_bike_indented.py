# Only the oldest passengers pay for a bike.
age = int(input("What is your age? "))
cycle = input("Have you got a bike? ")
if age < 5:
    pay = 0
elif age < 16:
    pay = 3
elif age < 65:
    pay = 8
else:
    pay = 5
    if cycle == "y":
        pay = pay + 2
print("Please pay £" + str(pay))
