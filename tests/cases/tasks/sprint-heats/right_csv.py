import csv
cutoff = float(input("Cut-off in seconds: "))
with open("sprints.txt") as f:
    names = [r[0] for r in csv.reader(f) if not float(r[1]) > cutoff]
print("Number qualifying:", len(names))
with open("final.txt", "w") as f:
    for name in names:
        print(name, file=f)
print("Saved.")
