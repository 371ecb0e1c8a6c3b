# Counts the teams, but writes no file.
q = int(input("Enter the qualifying time "))
n = 0
for line in open("sprints.txt"):
    if int(line.split(",")[1]) <= q:
        n = n + 1
print(n, "teams qualify")
