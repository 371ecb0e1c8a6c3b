n = int(input("Length of the match: "))
results = [input("Round %d - was it P1's? " % (i+1)) for i in range(n)]
a = results.count("Y")
print("P1 has", a, "points")
print("P2 has", n - a, "points")
