secret = 0
while secret < 1:
  secret = int(input("Player One enter a number: "))
g = 0
tries = 0
while g != secret and tries < 3:
  g = int(input("Player Two have a guess: "))
  tries = tries + 1
if g == secret:
  print("Player Two wins")
else:
  print("Player One wins")
