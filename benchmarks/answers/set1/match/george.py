n = int(input("How many games? "))
results = [input("Did Player One win the game (enter Y or N)? ") for i in range(n)]
wins = results.count("Y")
print(wins)
print(n - wins)
