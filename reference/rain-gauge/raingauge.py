readings = []
for day in range(1, 6):
    readings.append(int(input(f"Rain on day {day}: ")))
total = sum(readings)
wettest = readings.index(max(readings)) + 1
above = 0
for reading in readings:
    if reading > total / 5:
        above = above + 1
print("Total rain:", total)
print("Wettest day:", wettest)
print("Days above the mean:", above)
