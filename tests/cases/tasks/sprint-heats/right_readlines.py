f = open("sprints.txt", "r")
rows = f.readlines()
f.close()
t = int(input("What time is needed? "))
through = []
for row in rows:
    bits = row.split(",")
    if int(bits[1]) <= t:
        through.append(bits[0])
out = open("final.txt", "w")
out.write("\n".join(through))
out.close()
print(len(through), "teams got through")
