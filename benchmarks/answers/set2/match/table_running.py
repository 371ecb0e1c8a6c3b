def main():
    player_one_score = 0
    player_two_score = 0
    no_of_games_played = 0
    no_of_games_in_match = int(input("How many games? "))
    while no_of_games_played < no_of_games_in_match:
        no_of_games_played += 1
        print(f"--- Game {no_of_games_played} of {no_of_games_in_match} (currently {player_one_score}:{player_two_score}) ---")
        player_one_wins_game = input("Did Player One win the game (enter Y or N)? ")
        if player_one_wins_game == "Y":
            player_one_score += 1
        else:
            player_two_score += 1
    print("+----------+----------+")
    print("| Player 1 | Player 2 |")
    print("+----------+----------+")
    print(f"|{player_one_score:^10}|{player_two_score:^10}|")
    print("+----------+----------+")
main()
