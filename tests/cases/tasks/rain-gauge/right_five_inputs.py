a = int(input("Day 1? "))
b = int(input("Day 2? "))
c = int(input("Day 3? "))
d = int(input("Day 4? "))
e = int(input("Day 5? "))
days = [a, b, c, d, e]
mean = (a + b + c + d + e) / 5
print("total =", a + b + c + d + e)
for n in range(5):
    if days[n] == max(days):
        print("wettest =", n + 1)
        break
count = 0
for x in days:
    if x > mean:
        count += 1
print("above mean =", count)
