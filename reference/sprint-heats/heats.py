limit = int(input("Qualifying time: "))
count = 0
with open("sprints.txt") as results, open("final.txt", "w") as final:
    for line in results:
        team, seconds = line.strip().split(",")
        if int(seconds) <= limit:
            final.write(team + "\n")
            count = count + 1
print("Teams in the final:", count)
