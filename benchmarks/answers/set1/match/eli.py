def main():
    player_one_score = 0
    player_two_score = 0
    no_of_games_in_match = int(input("How many games? "))
    for no_of_games_played in range(no_of_games_in_match):
        player_one_wins_game = input("Did Player One win the game (enter Y or N)? ")
        if player_one_wins_game == "Y":
            player_one_score = player_one_score + 1
        else:
            player_two_score = player_two_score + 1
    print(player_one_score)
    print(player_two_score)

main()
