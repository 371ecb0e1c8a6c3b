rain = [0] * 5
total = 0
best = 0
for i in range(5):
    rain[i] = int(input("Enter mm: "))
    total += rain[i]
    if rain[i] > rain[best]:
        best = i
print("Altogether there was", total, "mm")
print("It rained most on day", best + 1)
print(len([r for r in rain if r * 5 > total]), "days were above average")
