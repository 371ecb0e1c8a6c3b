# Gives the latest of the wettest days.
mm = []
for i in range(5):
    mm.append(int(input("Reading: ")))
top = 0
over = 0
for i in range(5):
    if mm[i] >= mm[top]:
        top = i
    if mm[i] > sum(mm) / 5:
        over += 1
print("Total", sum(mm))
print("Wettest day was", top + 1)
print("Days over the mean", over)
