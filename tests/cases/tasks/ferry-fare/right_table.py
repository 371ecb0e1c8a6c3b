print("*** FERRY TICKETS ***")
a = int(input("how old are you "))
b = input("do you have a bike? y or n ")
price = 8
if a >= 65:
    price = 5
if a <= 15:
    price = 3
if a <= 4:
    price = 0
if b == "y":
    price += 2
print(f"That will be £{price:.2f} please")
