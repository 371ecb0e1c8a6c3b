import sys

def play_match():
  player_one_score = player_two_score = no_of_games_played = 0
  sys.stdout.write("How many games? ")
  no_of_games_in_match = int(input())
  while no_of_games_played != no_of_games_in_match:
    sys.stdout.write("Did Player One win the game (enter Y or N)? ")
    player_one_wins_game = input()
    sys.stdout.write("You typed " + player_one_wins_game + "\n")
    player_one_score += player_one_wins_game == "Y"
    player_two_score += player_one_wins_game != "Y"
    no_of_games_played += 1
  return player_one_score, player_two_score

sys.stdout.write("%d\n%d\n" % play_match())
input("Press Enter to exit")
