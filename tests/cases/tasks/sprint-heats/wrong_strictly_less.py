# A team with exactly the qualifying time is left out.
q = int(input("Time to qualify: "))
n = 0
out = open("final.txt", "w")
for line in open("sprints.txt"):
    name, time = line.split(",")
    if int(time) < q:
        out.write(name + "\n")
        n += 1
out.close()
print("Qualified:", n)
